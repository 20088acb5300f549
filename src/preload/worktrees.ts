import { SessionID } from '@parley/agent-chat';
import { z } from 'zod';

export const RemoveWorktree = z.object({ chatID: SessionID, mayLoseWork: z.boolean() });
export type RemoveWorktree = z.infer<typeof RemoveWorktree>;

export interface UnsavedWork {
  readonly files: readonly string[];
  /** Commits that no other branch has. */
  readonly commitCount: number;
  readonly branch: string;
}
