// What the window and main exchange to put files back.

import { TurnID } from '@parley/agent-chat';
import { z } from 'zod';
import { Scope } from './changes.ts';

export const RestoreTarget = z.discriminatedUnion('type', [
  /** All that the agent has changed since that turn began. */
  z.object({ type: z.literal('beforeTurn'), turnID: TurnID }),
  /** `paths` are as the Changes pane lists them. Null, for a restore, undoes all of it. */
  z.object({ type: z.literal('scope'), scope: Scope, paths: z.array(z.string()).nullable() }),
]);
export type RestoreTarget = z.infer<typeof RestoreTarget>;

/** Where the user departs from the defaults. A tick holds only for the version of the file that was previewed. */
export const RestoreChoice = z.object({
  ticked: z.array(z.object({ path: z.string(), version: z.string() })),
  unticked: z.array(z.string()),
});
export type RestoreChoice = z.infer<typeof RestoreChoice>;

export interface RestoreFile {
  /** Absolute. */
  readonly path: string;
  readonly isFolder: boolean;
  readonly effect: 'bringBack' | 'revert' | 'delete' | 'permissions';
  /** Who changed it, or why it is not ticked. */
  readonly reason: string;
  readonly isTicked: boolean;
  /** Files of one rename or swap share this, and are restored together or not at all. */
  readonly group: string;
  readonly version: string;
}

export interface Unrestorable {
  readonly path: string;
  readonly isFolder: boolean;
  readonly reason: string;
}

export interface RestorePreview {
  readonly files: readonly RestoreFile[];
  readonly unrestorable: readonly Unrestorable[];
  /** Folders that checkpoints do not look into, listed when a command may have changed them. */
  readonly unwatched: readonly string[];
  /** The turn has no checkpoint from before its commands. */
  readonly isIncomplete: boolean;
  /** Changes came with a commit or a branch, on which the repository stays. */
  readonly hasHeadMoved: boolean;
}

export interface Restored {
  /** Names the restore, for its undo. */
  readonly at: number;
  readonly paths: readonly string[];
}
