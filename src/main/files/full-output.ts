import { readFileSync, statSync } from 'node:fs';
import type { Body } from '../journal/batch.ts';
import { readText } from './read-text.ts';

const MAX_OUTPUT_MEBIBYTES = 128;

const START_LENGTH = 64 * 1024;

/** The start comes at once, and can be read while megabytes follow. */
export async function fullOutput(body: Body | undefined, isStartEnough = false): Promise<string> {
  const length = isStartEnough ? START_LENGTH : Infinity;
  if (body?.text) return body.text.slice(0, length);
  if (!body?.path) throw new Error('No more of this output was kept.');
  return readText(body.path, MAX_OUTPUT_MEBIBYTES, length).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT'
      ? new Error(`The agent has deleted the whole output, which was at ${body.path}.`)
      : error;
  });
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
