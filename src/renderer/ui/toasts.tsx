import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button, IconButton } from './button.tsx';
import styles from './toasts.module.css';

interface Toast {
  readonly text: string;
  readonly action?: { readonly label: string; readonly run: () => void };
  readonly durationMs?: number;
}

const DEFAULT_DURATION_MS = 8000;

const useToasts = create<{ toasts: ReadonlyMap<number, Toast> }>(() => ({ toasts: new Map() }));
let count = 0;

function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: new Map([...toasts].filter(([key]) => key !== id)) }));
}

export function showToast(toast: Toast): void {
  const id = ++count;
  useToasts.setState(({ toasts }) => ({ toasts: new Map(toasts).set(id, toast) }));
  setTimeout(() => dismiss(id), toast.durationMs ?? DEFAULT_DURATION_MS);
}

export function Toasts(): ReactNode {
  const { toasts } = useToasts();
  return (
    <section className={styles.toasts} aria-label="Notices" aria-live="polite">
      {[...toasts].map(([id, { text, action }]) => (
        <div key={id} className={styles.toast}>
          <span>{text}</span>
          {action && (
            <Button
              onClick={() => {
                dismiss(id);
                action.run();
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </section>
  );
}
