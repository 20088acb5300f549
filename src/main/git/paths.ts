import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Whether a folder on the way to `path` is a link, which makes it some other file. `root` has no links in it. */
export async function isBeyondLink(root: string, path: string): Promise<boolean> {
  const folder = dirname(join(root, path));
  const real = await realpath(folder).catch(() => folder);
  // macOS gives a name back as it is stored, which may be another case or composition.
  return real.normalize().toLowerCase() !== folder.normalize().toLowerCase();
}

/** Where case does not count, a file answers to its old name after a rename. This is the name that it has now. */
export async function spellingOnDisk(root: string, path: string): Promise<string> {
  const real = (await realpath(join(root, path)).catch(() => ''))
    .normalize()
    .slice(root.normalize().length + 1);
  return real !== path.normalize() && real.toLowerCase() === path.normalize().toLowerCase() ? real : path;
}

/** An entry with a final slash stands for all that is under it. */
export const isAmong = (entries: readonly string[], path: string): boolean =>
  entries.some((entry) => path === entry || (entry.endsWith('/') && path.startsWith(entry)));
