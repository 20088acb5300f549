import { isWithin } from '@parley/agent-chat';
import type { ChatSummary } from './contract.ts';

/** Whether two chats can change the same files. A worktree inside its project's folder is apart from it. */
export const shareFiles = (a: ChatSummary, b: ChatSummary): boolean =>
  a.worktree?.root === b.worktree?.root && (isWithin(a.folder, b.folder) || isWithin(b.folder, a.folder));

export const projectOf = ({ folder, worktree }: ChatSummary): string => worktree?.project ?? folder;
