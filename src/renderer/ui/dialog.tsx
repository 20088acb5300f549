import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';
import styles from './dialog.module.css';

interface Props {
  readonly title: string;
  readonly hidesTitle?: boolean;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  dialog?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
}

/** The platform's own modal, which traps focus, gives it back and closes on Esc. */
export function Dialog({ title, hidesTitle, onClose, children }: Props): ReactNode {
  return (
    <dialog ref={showModal} className={styles.dialog} aria-label={title} closedby="any" onClose={onClose}>
      {!hidesTitle && (
        <div className={styles.heading}>
          <h2>{title}</h2>
          <IconButton
            icon={X}
            label="Close"
            onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}
          />
        </div>
      )}
      {children}
    </dialog>
  );
}
