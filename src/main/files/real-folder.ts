import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';

/** Access is given to a place, so a link is followed before anything is asked or stored. */
export async function realFolder(path: string): Promise<string> {
  const folder = await realpath(path).catch(() => Promise.reject(new Error(`${path} does not exist.`)));
  if (!(await stat(folder)).isDirectory()) throw new Error(`${path} is not a folder.`);
  return folder;
}

export const expandTilde = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());
