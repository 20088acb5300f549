import { open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ProcessFamily } from './process-family.ts';

const TAIL_BYTES = 4096;

/** The end of a program's stderr, as plain text. */
export async function readTail(path: string): Promise<string> {
  const file = await open(path, 'a+');
  try {
    const { size } = await file.stat();
    const { buffer, bytesRead } = await file.read(
      Buffer.alloc(TAIL_BYTES),
      0,
      TAIL_BYTES,
      Math.max(0, size - TAIL_BYTES),
    );
    return stripVTControlCharacters(buffer.toString('utf8', 0, bytesRead)).trim();
  } finally {
    await file.close();
  }
}

/** A stderr file is named for its owner and goes with it, so one that remains marks a run that Parley's crash cut short. */
export async function endLeftoverRuns(runsFolder: string): Promise<void> {
  const owners = await readdir(runsFolder);
  await Promise.all(
    owners.map(async (ownerID) => {
      await new ProcessFamily(ownerID).end();
      await rm(join(runsFolder, ownerID), { force: true });
    }),
  );
}
