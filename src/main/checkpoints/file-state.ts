import type { Stats } from 'node:fs';
import { access, constants, lstat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inBatches } from '../workers/in-batches.ts';

export type WhyUnsaved = 'ignored' | 'tooLarge' | 'unreadable' | 'worktree' | 'repository' | 'missed';

/** What was at a path. `id` names its content in the store, and `stamp` recognises a file without reading it. */
export type FileState =
  | { readonly kind: 'absent' }
  | { readonly kind: 'folder'; readonly mode: number }
  | { readonly kind: 'file'; readonly id: string; readonly mode: number; readonly stamp?: string }
  | { readonly kind: 'link'; readonly id: string; readonly stamp?: string }
  | Unsaved;

/** It exists, but the store has no copy. */
export interface Unsaved {
  readonly kind: 'unsaved';
  readonly why: WhyUnsaved;
  readonly isFolder: boolean;
  readonly stamp: string;
}

export type Saved = Extract<FileState, { id: string }>;

export interface PathChange {
  /** Absolute. */
  readonly path: string;
  readonly from: FileState;
  readonly to: FileState;
  /** Set when git takes the file for a renamed one. */
  readonly movedFrom?: string;
}

export const ABSENT: FileState = { kind: 'absent' };

export const isSaved = (state: FileState): state is Saved => 'id' in state;
export const isFolder = (state: FileState): boolean =>
  state.kind === 'folder' || (state.kind === 'unsaved' && state.isFolder);

export const permissionsOf = ({ mode }: Stats): number => mode & 0o7777;
export const stampOf = ({ size, mtimeMs }: Stats): string => `${size}/${mtimeMs}`;
export const infoOf = (path: string): Promise<Stats | null> => lstat(path).catch(() => null);

export interface Found {
  readonly path: string;
  readonly info: Stats;
}

/** Those of `paths` that exist. */
export async function lookUp(folder: string, paths: readonly string[]): Promise<Found[]> {
  const infos = await inBatches(paths, (path) => infoOf(join(folder, path)));
  return paths.flatMap((path, index) => (infos[index] ? { path, info: infos[index] } : []));
}

export async function isReadableFile(path: string, info: Stats): Promise<boolean> {
  if (!info.isFile()) return false;
  if (info.uid === process.getuid?.() && info.mode & 0o400) return true;
  return access(path, constants.R_OK).then(
    () => true,
    () => false,
  );
}

export const unsaved = (why: WhyUnsaved, info: Stats | null): Unsaved => ({
  kind: 'unsaved',
  why,
  isFolder: info?.isDirectory() ?? false,
  // A git folder changes all the time, so only its presence counts.
  stamp: info && why !== 'repository' ? stampOf(info) : '',
});

/** Equal for two states exactly when restoring one over the other would change nothing. */
export function versionOf(state: FileState): string {
  if (state.kind === 'unsaved') return `unsaved ${state.stamp}`;
  return [state.kind, 'id' in state && state.id, 'mode' in state && state.mode].join(' ');
}

/** Also true of a file or folder that has only started or stopped being ignored. */
export function isSame(a: FileState, b: FileState): boolean {
  if ((a.kind === 'unsaved') === (b.kind === 'unsaved')) return versionOf(a) === versionOf(b);
  return (isFolder(a) && isFolder(b)) || ('stamp' in a && 'stamp' in b && a.stamp === b.stamp);
}

/** Nearest first, without the root of an absolute path or the start of a relative one. */
export function* parentsOf(path: string): Generator<string> {
  for (let parent = dirname(path); parent !== dirname(parent); parent = dirname(parent)) yield parent;
}
