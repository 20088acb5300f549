import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button.tsx';
import styles from './dialog.module.css';
import { Dialog } from './dialog.tsx';

interface Question {
  readonly title: string;
  readonly text: ReactNode;
  readonly action: string;
}

const useQuestion = create<{ open: (Question & { answer(isYes: boolean): void }) | null }>(() => ({
  open: null,
}));

export async function askToConfirm(question: Question): Promise<boolean> {
  useQuestion.getState().open?.answer(false);
  const { promise, resolve: answer } = Promise.withResolvers<boolean>();
  useQuestion.setState({ open: { ...question, answer } });
  return promise;
}

export function Confirmation(): ReactNode {
  const { open } = useQuestion();
  if (!open) return null;
  function close(): void {
    open?.answer(false);
    useQuestion.setState({ open: null });
  }
  return (
    <Dialog title={open.title} onClose={close}>
      <div className={styles.text}>{open.text}</div>
      <form method="dialog" className={styles.actions}>
        <Button type="submit" data-autofocus>
          Cancel
        </Button>
        <Button type="submit" isPrimary onClick={() => open.answer(true)}>
          {open.action}
        </Button>
      </form>
    </Dialog>
  );
}
