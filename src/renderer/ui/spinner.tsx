import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './spinner.module.css';
import { ticker } from './ticker.ts';

const STEPS = 8;
const STEP_MS = 150;

let angle = '';
const onStep = ticker(STEP_MS, () => (angle = `${(Math.floor(Date.now() / STEP_MS) % STEPS) / STEPS}turn`));

function turn(spinner: HTMLElement): () => void {
  spinner.style.rotate = angle;
  return onStep(() => (spinner.style.rotate = angle));
}

/** Turned by a timer: a CSS animation is worked out again in every frame that streaming causes. */
export const Spinner = (): ReactNode => (
  <span ref={turn} className={styles.spinner} data-spinner>
    <LoaderCircle />
  </span>
);
