import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ownedBy, ProcessFamily } from './process-family.ts';

/** A stderr file is named for its owner and goes with it, so one that remains marks a run that Parley's crash cut short. */
export async function endLeftoverRuns(runsFolder: string): Promise<void> {
  const owners = await readdir(runsFolder);
  await Promise.all(
    owners.map(async (ownerID) => {
      await new ProcessFamily(ownedBy(ownerID)).end();
      await rm(join(runsFolder, ownerID), { force: true });
    }),
  );
}
