import { relative, resolve } from 'node:path';
import type { DiffHunk, ToolDetail, TurnID } from '@parley/agent-chat';
import { countChanges, diffOfChange } from '@parley/agent-chat';
import type { ChangedFile } from '../../preload/changes.ts';
import type { ChatReader } from '../journal/reader.ts';

/** The edits that a chat's tool calls made, in one turn or in all. What a command changed is not among them. */
export function knownEdits(chat: ChatReader, folder: string, turnID: TurnID | null): ChangedFile[] {
  const files = new Map<string, DiffHunk[]>();
  for (const turn of chat.turns().filter(({ id }) => turnID === null || id === turnID)) {
    const edits = new Map<string, Extract<ToolDetail, { type: 'edit' }>>();
    for (const event of chat.events(turn)) {
      if (event.type === 'toolCallInputReady' && event.detail.type === 'edit')
        edits.set(event.id, event.detail);
      const edit = event.type === 'toolCallCompleted' && edits.get(event.id);
      if (!edit) continue;
      const path = relative(folder, resolve(folder, edit.path));
      files.set(path, [
        ...(files.get(path) ?? []),
        ...(event.output.hunks ?? diffOfChange(edit.change, null)),
      ]);
    }
  }
  return Array.from(files, ([path, hunks]) => ({
    path,
    oldPath: null,
    status: 'modified',
    lines: countChanges(hunks),
    hunks,
  }));
}
