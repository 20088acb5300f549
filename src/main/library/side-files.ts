import { dirname, join } from 'node:path';
import { realPathOf } from '../files/full-output.ts';

/**
 * The path of a file that belongs with a transcript, given relative to the transcript's folder. Null if nothing is there,
 * or if the way there is through a link: a transcript can come in an archive, and a link could lead to any file.
 */
export function sideFile(transcriptPath: string, relativePath: string): string | null {
  const [, up = '', down = ''] = /^((?:\.\.\/)*)([^]*)$/.exec(relativePath) ?? [];
  const folder = realPathOf(join(dirname(transcriptPath), up));
  const path = folder && join(folder, down);
  return path && realPathOf(path) === path ? path : null;
}
