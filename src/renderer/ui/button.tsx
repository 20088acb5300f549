import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import styles from './button.module.css';

type NativeProps = ComponentProps<'button'>;

export function Button({ isPrimary, ...props }: NativeProps & { isPrimary?: boolean }): ReactNode {
  return <button type="button" className={styles.button} data-primary={isPrimary} {...props} />;
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: NativeProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" className={styles.icon} aria-label={label} title={label} {...props}>
      <Icon />
    </button>
  );
}

const CONFIRMATION_MS = 1500;

export function CopyButton({
  label,
  getText,
}: {
  label: string;
  getText: () => string | Promise<string>;
}): ReactNode {
  const [isCopied, setIsCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setIsCopied(false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = (): void =>
    void Promise.resolve(getText())
      .then((text) => navigator.clipboard.writeText(text))
      .then(() => setIsCopied(true));
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? 'Copied' : label} onClick={copy} />;
}
