import { readFileSync, realpathSync, statSync } from 'node:fs';
import type { Body } from '../journal/batch.ts';
import { readText } from './read-text.ts';

const MAX_OUTPUT_MEBIBYTES = 128;

const START_LENGTH = 64 * 1024;

/** The start comes at once, and can be read while megabytes follow. */
export async function fullOutput(body: Body | undefined, isStartEnough = false): Promise<string> {
  const length = isStartEnough ? START_LENGTH : Infinity;
  if (body?.text) return body.text.slice(0, length);
  if (!body) throw new Error('No more of this output was kept.');
  if (!body.path)
    throw new Error('The whole output is not among this chat’s files. The agent may have deleted it.');
  return readText(body.path, MAX_OUTPUT_MEBIBYTES, length);
}

/** Where a path leads once every link is followed. Null if nothing is there. */
export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** For a thread that may wait. Null if the file has gone, or is over the limit. */
export function readOutputFile(path: string): string | null {
  try {
    const info = statSync(path);
    return info.isFile() && info.size <= MAX_OUTPUT_MEBIBYTES * 2 ** 20 ? readFileSync(path, 'utf8') : null;
  } catch {
    return null;
  }
}
