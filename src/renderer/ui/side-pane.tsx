import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';
import styles from './side-pane.module.css';

interface Props {
  readonly title: string;
  readonly actions?: ReactNode;
  readonly isWide?: boolean;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

export function SidePane({ title, actions, isWide, onClose, children }: Props): ReactNode {
  return (
    <aside className={styles.pane} data-wide={isWide} aria-label={title}>
      <div className={styles.bar}>
        <h2>{title}</h2>
        {actions}
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </aside>
  );
}
