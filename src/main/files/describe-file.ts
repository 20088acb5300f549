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
