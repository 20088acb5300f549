import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { expandTilde } from './real-folder.ts';

/** Merely looking under these makes the system contact the host that the path names. */
const AUTOMOUNTED = /^\/(?:net|Network)\//i;

/** Where a path in a chat's text leads. */
export const resolveNamed = (folder: string, path: string): string => resolve(folder, expandTilde(path));

/** A folder counts only when written with a slash, since `test` or `build` is more often a word. */
export async function existingPaths(folder: string, paths: readonly string[]): Promise<string[]> {
  const existing: string[] = [];
  // One at a time, so that a disk that hangs holds up only one of Node's few file threads.
  for (const path of paths) {
    const whole = resolveNamed(folder, path);
    const info = AUTOMOUNTED.test(whole) ? null : await stat(whole).catch(() => null);
    if (info?.isFile() || (info?.isDirectory() && path.includes('/'))) existing.push(path);
  }
  return existing;
}
