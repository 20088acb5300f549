import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';

/** Refuses devices and pipes, which may never end, and files over the limit. */
export async function readText(path: string, maxMebibytes: number, firstBytes = Infinity): Promise<string> {
  const info = await stat(path);
  if (!info.isFile()) throw new Error(`${path} is not a regular file.`);
  if (info.size > maxMebibytes * 2 ** 20)
    throw new Error(`${path} is over the limit of ${maxMebibytes} MiB.`);
  return firstBytes < info.size ? text(createReadStream(path, { end: firstBytes })) : readFile(path, 'utf8');
}
