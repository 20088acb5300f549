import { readdir, rm } from 'node:fs/promises';

/** Empty for a folder that does not exist. */
export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Tries again if a process that is ending still writes there. */
export const remove = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 3 });
