import type { PlanEntry } from '@parley/agent-chat';
import { Circle, CircleCheck, CircleDot } from 'lucide-react';
import type { ReactNode } from 'react';
import { revealInvisible } from '../code/invisible.ts';
import styles from './tools.module.css';

const MARKS = {
  pending: { Icon: Circle, label: 'To do' },
  inProgress: { Icon: CircleDot, label: 'In progress' },
  completed: { Icon: CircleCheck, label: 'Done' },
};

export function Checklist({ tasks }: { tasks: readonly PlanEntry[] }): ReactNode {
  return (
    <ul className={styles.checklist}>
      {tasks.map(({ id, text, status }) => {
        const { Icon, label } = MARKS[status];
        return (
          <li key={id} data-status={status}>
            <Icon />
            <span className="visually-hidden">{label}: </span>
            {revealInvisible(text)}
          </li>
        );
      })}
    </ul>
  );
}
