import type { Stats } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname } from 'node:path';

/** macOS gives a name back as it is stored, which may be in another case or Unicode form. */
export const folded = (path: string): string => path.normalize().toLowerCase();

/** Whether a folder on the way to an absolute path is a link, which makes it some other file. */
export async function isBeyondLink(path: string): Promise<boolean> {
  const folder = dirname(path);
  return folded(await realpath(folder).catch(() => folder)) !== folded(folder);
}

/** Whether the file that answers to this path really has another: beyond a link or, where case does not count, by another spelling. */
export async function isAlias(path: string, info: Stats): Promise<boolean> {
  if (await isBeyondLink(path)) return true;
  const real = info.isSymbolicLink() ? path : await realpath(path).catch(() => path);
  return basename(real).normalize() !== basename(path).normalize();
}
