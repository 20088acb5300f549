const MiB = 2 ** 20;

/** A larger tracked file is one that a filter such as LFS keeps out of the repository. */
export const TRACKED_LIMITS = { fileBytes: 100 * MiB, newBytes: 1024 * MiB };
/** Untracked files past these sizes are data or build output, and copying them would hold up the prompt. */
export const UNTRACKED_LIMITS = { fileBytes: 20 * MiB, newBytes: 256 * MiB };

/** For the files and folders that one checkpoint sees for the first time. */
export const MAX_NEW_PATHS = 500_000;

/** For all stores together. */
export const STORE_BUDGET_BYTES = 5 * 1024 * MiB;
