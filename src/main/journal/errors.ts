const SQLITE_CORRUPT = 11;
const SQLITE_FULL = 13;
const SQLITE_TOOBIG = 18;
const SQLITE_CONSTRAINT = 19;
const SQLITE_NOTADB = 26;

/** The journal itself cannot be used, whatever is written to it. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
}

/** By its name, since an error loses its class on the way between threads. */
export const isStorageError = (error: unknown): boolean =>
  error instanceof Error && error.name === 'StorageError';

/** Extended result codes keep the primary one in their low byte. */
const primaryCode = (error: unknown): number =>
  error instanceof Error && 'errcode' in error ? Number(error.errcode) & 0xff : 0;

export const isDamage = (error: unknown): boolean =>
  [SQLITE_CORRUPT, SQLITE_NOTADB].includes(primaryCode(error));

const isDiskFull = (error: unknown): boolean =>
  primaryCode(error) === SQLITE_FULL ||
  (error instanceof Error && 'code' in error && error.code === 'ENOSPC');

export const damaged = (path: string, how: string): Error =>
  new StorageError(
    `Parley’s history at ${path} is damaged (${how}), so nothing more is written to it. Restore the file from a backup, or move it away to start afresh.`,
  );

/** Says what went wrong in the user's terms. */
export function explain(error: unknown, path: string): unknown {
  if (isDiskFull(error)) return new StorageError('The disk is full.');
  if (!(error instanceof Error) || primaryCode(error) === 0) return error;
  if (isDamage(error)) return damaged(path, error.message);
  if ([SQLITE_TOOBIG, SQLITE_CONSTRAINT].includes(primaryCode(error)))
    return new Error(`Parley’s history refused a record (${error.message}).`);
  return new StorageError(
    `Parley’s history at ${path} cannot be used: ${error.message}. The disk may be full.`,
  );
}
