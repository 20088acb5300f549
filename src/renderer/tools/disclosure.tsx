import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useExpanded } from '../chat/context.ts';
import styles from './tools.module.css';

interface Props {
  readonly id: string;
  readonly startsOpen?: boolean;
  readonly summary: ReactNode;
  /** Mounted only while open. With none, the line is just a line. */
  readonly children: ReactNode;
}

/** One line that opens in place. */
export function Disclosure({ id, startsOpen, summary, children }: Props): ReactNode {
  const [isOpen, toggle] = useExpanded(id, startsOpen);
  if (!children)
    return (
      <div className={styles.header} data-card={id}>
        {summary}
      </div>
    );
  return (
    <div data-card={id}>
      <button type="button" className={styles.header} aria-expanded={isOpen} onClick={toggle}>
        {summary}
        <ChevronRight className={styles.chevron} />
      </button>
      {isOpen && <div className={styles.body}>{children}</div>}
    </div>
  );
}
