import type { Body } from '../journal/batch.ts';
import { readText } from './read-text.ts';

const MAX_OUTPUT_MEBIBYTES = 128;

export async function fullOutput(body: Body | undefined): Promise<string> {
  if (body?.text) return body.text;
  if (!body?.path) throw new Error('No more of this output was kept.');
  return readText(body.path, MAX_OUTPUT_MEBIBYTES).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT'
      ? new Error(`The agent has deleted the whole output, which was at ${body.path}.`)
      : error;
  });
}
