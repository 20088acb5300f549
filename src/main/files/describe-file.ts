import { statSync } from 'node:fs';
import { stat } from 'node:fs/promises';

export interface ListedFile {
  readonly path: string;
  readonly changedAt: number;
  /** Changes whenever the file does. */
  readonly stamp: string;
}

export async function describeFile(path: string): Promise<ListedFile | null> {
  const info = await stat(path).catch(() => null);
  return info?.isFile() ? { path, changedAt: info.mtimeMs, stamp: `${info.size}/${info.mtimeMs}` } : null;
}

/** An SQLite database’s recent writes are in the log beside it. Merely reading can leave an empty one. */
export function stampOfDatabase(path: string): { stamp: string; changedAt: number } {
  const files = [path, `${path}-wal`].flatMap((each) => {
    const info = statSync(each, { throwIfNoEntry: false });
    return info?.size ? info : [];
  });
  return {
    stamp: files.map(({ size, mtimeMs }) => `${size}/${mtimeMs}`).join(),
    changedAt: Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs)),
  };
}
