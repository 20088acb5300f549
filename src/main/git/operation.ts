import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Operation } from '../../preload/changes.ts';
import type { Repository } from './repository.ts';

/** The merge, rebase or the like that has stopped halfway. */
export async function operationIn({ git, gitFolder }: Repository): Promise<Operation | null> {
  const has = (name: string): boolean => existsSync(join(gitFolder, name));
  // These refs are no files where the repository uses reftable.
  const found = await git(['cat-file', '--batch-check=%(objecttype)'], {
    input: 'CHERRY_PICK_HEAD\nREVERT_HEAD\n',
  });
  const [isPicking = false, isReverting] = found.split('\n').map((type) => type === 'commit');
  const todo = await readFile(join(gitFolder, 'sequencer/todo'), 'utf8').catch(() => '');
  const signs: [Operation['name'], boolean][] = [
    ['am', has('rebase-apply/applying')],
    ['rebase', has('rebase-merge') || has('rebase-apply')],
    ['merge', has('MERGE_HEAD')],
    ['cherry-pick', isPicking || todo.startsWith('pick')],
    ['revert', isReverting || todo.startsWith('revert')],
  ];
  const name = signs.find(([, isInProgress]) => isInProgress)?.[0];
  return name ? { name, takesAllStaged: has('MERGE_HEAD') || isPicking } : null;
}
