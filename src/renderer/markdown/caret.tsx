import styles from './markdown.module.css';

export const CARET = <span className={styles.caret} data-caret />;
