import type { ReactNode } from 'react';
import styles from './code.module.css';
import { type Runs, SYNTAX_ROLES } from './highlight/syntax.ts';

/** A stretch of a line in its colours. Text that has outgrown its runs goes on in the last one's colour. */
export function colouredText(text: string, runs: Runs = [], from = 0, to = text.length): ReactNode {
  if (runs.length === 0) return text.slice(from, to);
  const nodes: ReactNode[] = [];
  for (let index = 0, start = 0; index < runs.length && start < to; index += 2) {
    const end = index + 2 < runs.length ? start + (runs[index] ?? 0) : text.length;
    const piece = text.slice(Math.max(start, from), Math.min(end, to));
    const role = runs[index + 1] ? SYNTAX_ROLES[runs[index + 1] ?? 0] : undefined;
    if (piece)
      nodes.push(
        role ? (
          <span key={index} className={styles[role]}>
            {piece}
          </span>
        ) : (
          piece
        ),
      );
    start = end;
  }
  return nodes;
}
