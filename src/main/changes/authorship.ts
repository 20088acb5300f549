import { join } from 'node:path';
import type { FolderSnapshot } from '@parley/agent-chat';
import type { Restore } from '../../preload/changes.ts';
import { entriesBetween } from '../git/diff.ts';
import type { Repository } from '../git/repository.ts';
import type { Checkpoint } from '../journal/branches.ts';

export interface Authorship {
  /** What changed while the chat was at work. */
  readonly during: ReadonlySet<string>;
  /** What someone else has changed, or may have. */
  readonly contested: ReadonlySet<string>;
}

/** Goes through a chat's checkpoints and restores, in order, up to `now`. */
export async function authorshipOf(
  repository: Repository,
  checkpoints: readonly Checkpoint[],
  restores: readonly Restore[],
  now: FolderSnapshot,
): Promise<Authorship> {
  const ofRestores = restores
    .filter(({ at }) => at > (checkpoints[0]?.at ?? Infinity))
    .flatMap(({ at, before, after }): Checkpoint[] => [
      { at, turnID: null, when: 'before', snapshot: before },
      { at, turnID: null, when: 'after', snapshot: after },
    ]);
  const points = [...checkpoints, ...ofRestores]
    .filter(({ snapshot }) => snapshot.folder === now.folder)
    .sort((a, b) => a.at - b.at);

  const [during, contested] = [new Set<string>(), new Set<string>()];
  for (const [index, { when, snapshot }] of points.entries()) {
    const next = points[index + 1];
    for (const { path } of await entriesBetween(repository, {
      from: snapshot.tree,
      to: (next?.snapshot ?? now).tree,
    })) {
      if (when === 'before') during.add(path);
      // A turn that a crash cut short has no end, so it takes in whatever came after it.
      const isOwn =
        when === 'before' &&
        next?.when === 'after' &&
        (next.onlyEdited?.includes(join(repository.root, path)) ?? true);
      if (!isOwn) contested.add(path);
    }
  }
  return { during, contested };
}
