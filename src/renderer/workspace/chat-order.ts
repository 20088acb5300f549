import type { ChatSummary } from '../../preload/contract.ts';
import { projectOf } from '../../preload/folders.ts';

export interface ChatGroup {
  readonly kind: 'pinned' | 'project' | 'archived';
  /** For a project, its folder. */
  readonly key: string;
  readonly chats: readonly ChatSummary[];
}

export const titleOf = ({ title }: ChatSummary): string => title ?? 'New chat';

export const byRecency = (chats: readonly ChatSummary[]): ChatSummary[] =>
  chats.toSorted((a, b) => b.updatedAt - a.updatedAt);

/** Pinned chats, then projects from the most recently used, then the archive. */
export function groupChats(chats: readonly ChatSummary[], showsArchived: boolean): ChatGroup[] {
  const kindOf = ({ isArchived, isPinned }: ChatSummary): ChatGroup['kind'] =>
    isArchived ? 'archived' : isPinned ? 'pinned' : 'project';
  const { pinned = [], project = [], archived = [] } = Object.groupBy(byRecency(chats), kindOf);
  const groups: ChatGroup[] = [
    { kind: 'pinned', key: 'Pinned', chats: pinned },
    ...[...Map.groupBy(project, projectOf)].map(([key, own]) => ({
      kind: 'project' as const,
      key,
      chats: own,
    })),
    { kind: 'archived', key: 'Archived', chats: showsArchived ? archived : [] },
  ];
  return groups.filter((group) => group.chats.length > 0);
}
