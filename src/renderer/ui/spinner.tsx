import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './spinner.module.css';

/** The span turns, not the SVG, whose animation would wake the main thread for every frame. */
export const Spinner = (): ReactNode => (
  <span className={styles.spinner} data-spinner>
    <LoaderCircle />
  </span>
);
