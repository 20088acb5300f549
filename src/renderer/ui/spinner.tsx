import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './spinner.module.css';

export const Spinner = (): ReactNode => <LoaderCircle className={styles.spinner} data-spinner />;
