import type { ReactNode } from 'react';
import styles from './code.module.css';

/** A box around code or output, with a rule between its parts. */
export const Frame = ({ children }: { children: ReactNode }): ReactNode => (
  <div className={styles.frame}>{children}</div>
);
