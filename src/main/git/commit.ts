import { isDeepStrictEqual } from 'node:util';
import { toAssistantError } from '@parley/agent-chat';
import { type CommitRequest, pathsOf } from '../../preload/changes.ts';
import { entriesBetween } from './diff.ts';
import { type Git, joinPaths, literalPath, splitPaths } from './git.ts';
import { baseOf, headOf, type Repository, withIndexCopy } from './repository.ts';
import { saveIndex, stage, unstageOthers } from './staging.ts';
import { stampAll, stampOfPaths } from './stamps.ts';
import { readStatus, type StatusEntry } from './status.ts';

const MAX_NAMED = 5;

/**
 * `git add` of these files and then `git commit`, with the user's hooks. Whatever else is staged stays staged,
 * and a refusal leaves the index as it was. Returns the commit's short id.
 */
export async function commitFiles(repository: Repository, request: CommitRequest): Promise<string> {
  const { git } = repository;
  const { head, entries } = await readStatus(repository);
  if (!isDeepStrictEqual(head, request.head))
    throw new Error('There has been another commit, checkout or merge since. Look at the changes again.');

  const paths = new Set(request.files.flatMap(pathsOf));
  const { chosen = [], others = [] } = Object.groupBy(entries, ({ path }) =>
    paths.has(path) ? 'chosen' : 'others',
  );
  const otherStaged = others.flatMap(({ path, isStaged }) => (isStaged ? path : []));
  await checkUnchanged(repository, chosen, request.files);
  refuse(
    'Resolve these conflicts first, and tick or stage each file',
    others.flatMap(({ path, isConflicted }) => (isConflicted ? path : [])),
  );
  refuse('Remove the conflict markers first', await withConflictMarkers(repository, chosen));
  if (head.operation?.takesAllStaged)
    refuse(`A ${head.operation.name} is in progress, so its commit must also take`, otherStaged);

  const restoreIndex = await saveIndex(repository, paths);
  try {
    await stage(git, chosen);
    await checkUnchanged(repository, chosen, request.files);
    if (otherStaged.length === 0) await commitIndex(git, request.message);
    else await commitOnly(repository, await baseOf(repository, head.commit), chosen, request.message);
  } catch (error) {
    // Against another HEAD, the old index would stage that commit's reversal.
    if ((await headOf(repository)) === head.commit)
      await restoreIndex().catch(() => {
        throw new Error(`${toAssistantError(error).message}\nThe ticked files are still staged.`);
      });
    throw error;
  }
  return (await git(['rev-parse', '--short', 'HEAD'])).trim();
}

const commitIndex = (git: Git, message: string, settings: readonly string[] = []): Promise<string> =>
  git([...settings, 'commit', '--quiet', '--file=-'], { input: message, runsHooks: true });

/**
 * Not `git commit --only`, which reads the files again: it would commit one that is shown as deleted but is still there,
 * and leaves the reversal of a hook's changes staged.
 */
async function commitOnly(
  repository: Repository,
  base: string,
  chosen: readonly StatusEntry[],
  message: string,
): Promise<void> {
  const intended = await withIndexCopy(repository, async (git) => {
    const tree = await unstageOthers(git, base, chosen);
    // A clean-up that saw only this index could prune what is staged in the user's.
    await commitIndex(git, message, ['-c', 'maintenance.auto=false']);
    return tree;
  });
  const byHooks = await entriesBetween(repository.git, { from: intended, to: 'HEAD' });
  if (byHooks.length === 0) return;
  await repository
    .git(['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'], {
      input: joinPaths(byHooks.map(({ path }) => literalPath(path))),
    })
    .catch(({ message: reason }: Error) => {
      throw new Error(`The commit was made, but the index lacks what its hooks changed.\n${reason}`);
    });
}

async function checkUnchanged(
  repository: Repository,
  chosen: readonly StatusEntry[],
  shown: CommitRequest['files'],
): Promise<void> {
  const now = new Map((await stampAll(repository, chosen)).map((entry) => [entry.path, entry]));
  refuse(
    'Look again at what has changed since it was shown',
    shown.flatMap((file) => (file.stamp === stampOfPaths(now, pathsOf(file)) ? [] : file.path)),
  );
}

/** Looks only in files that are or were in conflict, since any other may have such lines on purpose. */
async function withConflictMarkers({ git }: Repository, chosen: readonly StatusEntry[]): Promise<string[]> {
  const resolved = new Set(
    splitPaths(await git(['ls-files', '-z', '--resolve-undo'])).map((line) =>
      line.slice(line.indexOf('\t') + 1),
    ),
  );
  const suspects = chosen.filter(({ path, isConflicted }) => isConflicted || resolved.has(path));
  if (suspects.length === 0) return [];
  const search = ['grep', '-z', '-l', '--no-color', '--no-recurse-submodules', '-E', '^(<{7,}|>{7,}) '];
  return splitPaths(
    await git([...search, '--', ...suspects.map(({ path }) => literalPath(path))], { mayFind: true }),
  );
}

function refuse(reason: string, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  throw new Error(`${reason}: ${paths.slice(0, MAX_NAMED).join(', ')}${more}.`);
}
