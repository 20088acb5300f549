import type { ReactNode } from 'react';
import styles from './code.module.css';

export const LineCounts = ({ added, removed }: { added: number; removed: number }): ReactNode => (
  <>
    {(added > 0 || removed === 0) && <span className={styles.inserted}>+{added}</span>}{' '}
    {removed > 0 && <span className={styles.deleted}>−{removed}</span>}
  </>
);
