import { z } from 'zod';

export const ObjectID = z.string().regex(/^[\da-f]{40,64}$/);

/** A folder's files at one moment, kept in its git repository. Paths are relative to the top of the working tree. */
export const FolderSnapshot = z
  .object({
    folder: z.string(),
    /** The repository's common git folder, which outlives a worktree. */
    repository: z.string(),
    tree: ObjectID,
    /** The commit that was checked out. */
    head: ObjectID.nullable(),
    /** What was left out: huge files, and repositories within this one. */
    skipped: z.array(z.string()).readonly(),
    /** Permissions that git would not bring back. */
    modes: z.record(z.string(), z.number()),
  })
  .readonly();
export type FolderSnapshot = z.infer<typeof FolderSnapshot>;
