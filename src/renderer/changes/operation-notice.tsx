import type { ReactNode } from 'react';
import type { ChangeSet, Operation } from '../../preload/changes.ts';
import { countOf } from '../ui/format.ts';
import styles from './changes.module.css';

function nextStep({ name, takesAllStaged }: Operation): ReactNode {
  if (name === 'merge') return 'Committing finishes it.';
  return (
    <>
      {takesAllStaged ? 'Commit here, or run ' : 'To go on, run '}
      <code>git {name} --continue</code> in a terminal.
    </>
  );
}

/** Tells of conflicts, and of a merge, rebase or the like that has stopped halfway. */
export function OperationNotice({ changes: { head, files } }: { changes: ChangeSet }): ReactNode {
  const operation = head?.operation;
  const conflicts = files.filter((file) => file.isConflicted).length;
  if (!operation && conflicts === 0) return null;
  return (
    <p className={styles.operation} role="status">
      {operation && (
        <strong>A {operation.name === 'am' ? 'patch series' : operation.name} is in progress. </strong>
      )}
      {conflicts > 0
        ? `Resolve the conflicts in ${countOf(conflicts, 'file')}. Ticking a file marks it resolved when you commit.`
        : operation && nextStep(operation)}
    </p>
  );
}
