import { type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './banner.module.css';
import { IconButton } from './button.tsx';

interface Props {
  readonly icon: LucideIcon;
  readonly tone: 'neutral' | 'warning' | 'danger';
  /** Leave it out for a banner that is part of history, or whose text ticks. */
  readonly role?: 'alert' | 'status' | undefined;
  readonly actions?: ReactNode;
  readonly onDismiss?: (() => void) | undefined;
  readonly children: ReactNode;
}

export function Banner({ icon: Icon, tone, role, actions, onDismiss, children }: Props): ReactNode {
  return (
    <div className={styles.banner} data-tone={tone} role={role}>
      <Icon />
      <div className={styles.body}>
        {children}
        <div className={styles.actions}>{actions}</div>
      </div>
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
