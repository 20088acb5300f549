import { CalendarClock, ListChecks, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { Checklist } from '../tools/checklist.tsx';
import { Disclosure } from '../tools/disclosure.tsx';
import tools from '../tools/tools.module.css';
import layout from '../ui/layout.module.css';
import { Spinner } from '../ui/spinner.tsx';
import styles from './work.module.css';

/** The agent's task list, pinned while any of it is left to do. */
export function CurrentPlan(): ReactNode {
  const plan = useChatState((state) => state.plan);
  const left = plan.filter(({ status }) => status !== 'completed');
  const current = left.find(({ status }) => status === 'inProgress') ?? left[0];
  if (!current) return null;
  const summary = (
    <>
      <ListChecks />
      <span>
        {plan.length - left.length} of {plan.length} done
      </span>{' '}
      <span className={tools.subject}>{current.text}</span>
    </>
  );
  return (
    <section className={styles.panel} aria-label="Plan">
      <Disclosure id="plan" summary={summary}>
        <Checklist tasks={plan} />
      </Disclosure>
    </section>
  );
}

export function BackgroundTasks(): ReactNode {
  const { dispatch } = useChat();
  const tasks = useChatState(({ backgroundTasks }) => backgroundTasks);
  const scheduled = useChatState(({ configuration }) => configuration.scheduledWork);
  if (tasks.length === 0 && !scheduled?.length) return null;
  return (
    <section className={styles.panel} aria-label="Background tasks">
      <ul>
        {tasks.map(({ id, description, isSubagent }) => (
          <li key={id} className={styles.task}>
            {isSubagent ? <Spinner /> : <SquareTerminal />}
            <span className={layout.truncated}>{description || 'Background task'}</span>
            <button
              type="button"
              aria-label={`End task: ${description}`}
              onClick={() => dispatch({ type: 'stopTask', id })}
            >
              End task
            </button>
          </li>
        ))}
        {scheduled?.map(({ id, description, when }) => (
          <li
            key={id}
            className={styles.task}
            title="It runs only while Parley is open. Ask the agent to cancel it."
          >
            <CalendarClock />
            <span className={layout.truncated}>{description}</span>
            <small>Scheduled · {when}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
