import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../agents/environment.ts';
import { describeFile } from '../files/describe-file.ts';
import { type Git, gitIn, splitPaths } from './git.ts';

const MAX_REFLOG_ENTRIES = 500;

/** What an operation that has stopped at a conflict has brought so far, by the file that marks it. */
const UNFINISHED = [
  { file: 'MERGE_HEAD', how: 'merge', range: ['--merge-base', 'HEAD', 'MERGE_HEAD'] },
  { file: 'CHERRY_PICK_HEAD', how: 'cherry-pick', range: ['CHERRY_PICK_HEAD'] },
  { file: 'REVERT_HEAD', how: 'revert', range: ['REVERT_HEAD'] },
  { file: 'REBASE_HEAD', how: 'rebase', range: ['REBASE_HEAD'] },
];

async function broughtIn(git: Git, since: number): Promise<Map<string, string>> {
  const gitFolder = (await git(['rev-parse', '--absolute-git-dir'])).trim();
  const brought = new Map<string, string>();
  async function note(how: string, ...args: string[]): Promise<void> {
    for (const path of splitPaths(await git(args))) brought.set(path, how);
  }
  const diff = ['diff-tree', '-r', '-z', '--name-only', '--no-commit-id'];

  const isNew = async (file: string): Promise<boolean> =>
    ((await describeFile(join(gitFolder, file)))?.changedAt ?? 0) >= since;
  for (const { file, how, range } of UNFINISHED) if (await isNew(file)) await note(how, ...diff, ...range);
  // The reflog's own times are whole seconds.
  if (!(await isNew('logs/HEAD')) && !(await isNew('reftable/tables.list'))) return brought;

  const log = ['log', '--walk-reflogs', `--max-count=${MAX_REFLOG_ENTRIES}`, '--no-show-signature'];
  const moves = Array.from(
    (await git([...log, '--date=unix', '--format=%H %gd %gs', 'HEAD', '--'])).matchAll(
      /^(\w+) HEAD@\{(\d+)\} ([\w-]*)/gm,
    ),
    ([, commit = '', seconds, how = '']) => ({ commit, seconds: Number(seconds), how }),
  );
  for (const [index, { commit, seconds, how }] of moves.entries()) {
    if (seconds < Math.floor(since / 1000)) break;
    // A commit records what was in the working tree already.
    if (how === 'commit') continue;
    const previous = moves[index + 1]?.commit;
    // Going back only takes work out, and that is the command's own doing.
    if (previous && how === 'reset') await note(how, ...diff, '--merge-base', previous, commit);
    else if (previous) await note(how, ...diff, previous, commit);
    else await note(how || 'checkout', 'ls-tree', '-r', '-z', '--name-only', commit);
  }
  return brought;
}

/** Those of these absolute paths that a pull, checkout, rebase or the like has changed since then, each with git's word for it. */
export async function broughtByGit(
  paths: readonly string[],
  since: number,
  env: Environment,
): Promise<Map<string, string>> {
  const roots = new Map<string, string | null>([['/', null]]);
  function rootOf(folder: string): string | null {
    if (!roots.has(folder))
      roots.set(folder, existsSync(join(folder, '.git')) ? folder : rootOf(dirname(folder)));
    return roots.get(folder) ?? null;
  }

  const found = new Map<string, string>();
  for (const [root, inside] of Map.groupBy(paths, (path) => rootOf(dirname(path)))) {
    if (root === null) continue;
    // A repository with no commit yet has no reflog to read.
    const brought = await broughtIn(gitIn(root, env), since).catch(() => null);
    for (const path of inside) {
      const how = brought?.get(path.slice(root.length + 1));
      if (how) found.set(path, how);
    }
  }
  return found;
}
