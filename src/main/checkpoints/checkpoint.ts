// What the journal stores of each checkpoint. Stored rows never change, so a new field must be optional.

import type { SessionID, TurnID } from '@parley/agent-chat';
import type { CheckpointRange } from '../journal/checkpoints.ts';
import type { Journal } from '../journal/journal.ts';
import type { FileState, PathChange } from './file-state.ts';
import type { Snapshot } from './snapshot.ts';

/** Why a path changed, as far as the evidence shows. A change with no cause was made by no agent's tool. */
export type Cause =
  | { readonly type: 'edit' | 'otherChat' | 'interrupted' | 'restore' }
  /** Only `command` is taken for the agent's own work. During the others, someone else may well have saved the file. */
  | {
      readonly type: 'command' | 'duringCommand' | 'backgroundCommand' | 'sharedCommand';
      readonly command: string;
    }
  /** `how` is git's own word, such as "pull" or "checkout". */
  | { readonly type: 'commit'; readonly how: string };

export interface Evidence {
  readonly causes: readonly { readonly cause: Cause; readonly paths: readonly string[] }[];
  /** Files that were last written before the command that changed them began, as after `mv` or `gzip`. */
  readonly withOldTimes?: readonly string[];
}

export interface FolderCheckpoint extends Evidence {
  readonly type: 'folder';
  readonly folder: string;
  readonly when: 'start' | 'during' | 'end' | 'between';
  readonly snapshot: Snapshot;
  /** A command of the turn had begun before its first snapshot was done. */
  readonly isLate?: boolean;
  /** A command that can write files has run since the checkpoint before. */
  readonly followsCommand?: boolean;
}

/** The files of one edit, before or after it, or those of a restore. They may be ignored, or outside the folder. */
export interface FilesCheckpoint extends Evidence {
  readonly type: 'files';
  readonly folder: string;
  readonly files: readonly { readonly path: string; readonly state: FileState }[];
}

export type Checkpoint = (FolderCheckpoint | FilesCheckpoint) & {
  readonly turnID: TurnID;
  /** It is from an earlier version, and so older than any other, whenever its row was added. */
  readonly isMigrated?: boolean;
};

/** `changes` names a blob in the folder's store, which holds a list of `PathChange`. */
export interface StoredRestore {
  readonly folder: string;
  readonly at: number;
  readonly count: number;
  readonly changes: string;
}

export const isFolderCheckpoint = (checkpoint: Checkpoint): checkpoint is Checkpoint & FolderCheckpoint =>
  checkpoint.type === 'folder';

export const idsIn = (states: readonly FileState[]): string[] =>
  states.flatMap((state) => ('id' in state ? state.id : []));

export const idsOfChanges = (changes: readonly PathChange[]): string[] =>
  idsIn(changes.flatMap(({ from, to }) => [from, to]));

/** The objects that the store must keep for it. */
export const idsOf = (checkpoint: FolderCheckpoint | FilesCheckpoint): string[] =>
  checkpoint.type === 'folder'
    ? [checkpoint.snapshot.tree, checkpoint.snapshot.manifest]
    : idsIn(checkpoint.files.map(({ state }) => state));

/** In the order that they were taken. Those of a folder that the chat has left are not among them. */
export async function readCheckpoints(
  journal: Pick<Journal, 'checkpoints'>,
  chatID: SessionID,
  range: CheckpointRange,
  folder: string,
): Promise<Checkpoint[]> {
  return (await journal.checkpoints(chatID, range))
    .map(({ turnID, json }) => ({ ...(JSON.parse(json) as Checkpoint), turnID }))
    .filter((checkpoint) => checkpoint.folder === folder)
    .sort((a, b) => Number(!a.isMigrated) - Number(!b.isMigrated));
}
