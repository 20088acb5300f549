import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** An agent that is starting meanwhile never sees half of the file. */
export async function keepFile(folder: string, name: string, text: string): Promise<string> {
  const [draft, path] = [join(folder, randomUUID()), join(folder, name)];
  await mkdir(folder, { recursive: true });
  await writeFile(draft, text);
  await rename(draft, path);
  return path;
}
