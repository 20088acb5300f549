import type { ReactNode } from 'react';
import { CopyButton } from '../ui/button.tsx';
import styles from './status.module.css';

/** A command for the user to run in a terminal. */
export function ShellCommand({ command }: { command: string }): ReactNode {
  return (
    <div className={styles.command}>
      <code>{command}</code>
      <CopyButton label="Copy command" getText={() => command} />
    </div>
  );
}
