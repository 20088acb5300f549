import { readFile, stat } from 'node:fs/promises';

/** Refuses devices and pipes, which may never end, and files over the limit. */
export async function readText(path: string, maxMebibytes: number): Promise<string> {
  const info = await stat(path);
  if (!info.isFile()) throw new Error(`${path} is not a regular file.`);
  if (info.size > maxMebibytes * 2 ** 20)
    throw new Error(`${path} is over the limit of ${maxMebibytes} MiB.`);
  return readFile(path, 'utf8');
}
