/** How long a deleted chat can be brought back. After that its text is erased. */
export const UNDO_DELETE_MS = 10_000;
