import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

export type DataFolder = ReturnType<typeof openDataFolder>;

/** Names all that Parley keeps on disk, in a folder that only the user can read. */
export function openDataFolder(root: string) {
  const runs = join(root, 'runs');
  mkdirSync(runs, { recursive: true });
  chmodSync(root, 0o700);
  return {
    root,
    runs,
    journal: join(root, 'journal.db'),
    searchIndex: join(root, 'search.db'),
    checkpoints: join(root, 'checkpoints'),
    /** Left by version 0.1. */
    oldCheckpointCache: join(root, 'checkpoint-cache'),
    worktrees: join(root, 'worktrees'),
    rawStreams: join(root, 'raw-streams'),
    log: join(root, 'parley.log'),
  };
}
