import { isSaved, parentsOf, type PathChange } from '../checkpoints/file-state.ts';

/** Empty files are all alike, so sharing that content says nothing. */
const EMPTY_BLOB = /^(e69de29bb2d1d643|473a0f4c3be8a936)/;

/** Sets of paths that are restored together. */
export class Groups {
  readonly #leaders = new Map<string, string>();

  /** Names the group by one of its paths. */
  of(path: string): string {
    let leader = path;
    for (let next; (next = this.#leaders.get(leader));) leader = next;
    if (leader !== path) this.#leaders.set(path, leader);
    return leader;
  }

  join(a: string, b: string): void {
    const [first, second] = [a, b].map((path) => this.of(path));
    if (first && second && first !== second) this.#leaders.set(second, first);
  }
}

/** Ties each path that content left to those that it came to, and the files of a moved folder to each other. */
export function groupMoves(changes: readonly PathChange[]): { groups: Groups; movedFolders: Set<string> } {
  const groups = new Groups();
  const rewritten = changes.filter(({ from, to }) => !isSaved(from) || !isSaved(to) || from.id !== to.id);
  const losers = Map.groupBy(rewritten, ({ from }) =>
    isSaved(from) && !EMPTY_BLOB.test(from.id) ? from.id : null,
  );
  const sources = new Set<string>();
  const joined = new Set<string>();
  for (const { path, to, movedFrom } of rewritten) {
    const all = isSaved(to) ? (losers.get(to.id) ?? []) : [];
    // Once joined, the first stands for the others.
    const origins = isSaved(to) && joined.has(to.id) ? all.slice(0, 1) : all;
    if (isSaved(to)) joined.add(to.id);
    for (const origin of [...origins.map((change) => change.path), ...(movedFrom ? [movedFrom] : [])]) {
      if (origin === path) continue;
      groups.join(origin, path);
      sources.add(origin);
    }
  }

  const goneFolders = new Set(
    changes.flatMap(({ path, from, to }) => (from.kind === 'folder' && to.kind !== 'folder' ? path : [])),
  );
  const movedFolders = new Set<string>();
  for (const source of sources)
    for (const parent of parentsOf(source))
      if (goneFolders.has(parent)) {
        groups.join(parent, source);
        movedFolders.add(parent);
      }
  return { groups, movedFolders };
}
