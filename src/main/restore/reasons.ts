// The words that the restore dialog shows beside each file.

import type { Cause } from '../checkpoints/checkpoint.ts';
import type { PathChange, WhyUnsaved } from '../checkpoints/file-state.ts';

const MAX_SHOWN_LENGTH = 120;

function shortened(command: string): string {
  const line = command.replaceAll(/\s+/g, ' ').trim();
  return line.length > MAX_SHOWN_LENGTH ? `${line.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}…` : line;
}

export function describeCause(cause: Cause | null): string {
  switch (cause?.type) {
    case 'edit':
      return 'Edited by the agent';
    case 'command':
      return `The agent ran ${shortened(cause.command)}`;
    case 'longCommand':
      return `Maybe you: changed long after the agent started ${shortened(cause.command)}`;
    case 'backgroundCommand':
      return `Maybe you: changed while this ran in the background: ${shortened(cause.command)}`;
    case 'sharedCommand':
      return `Maybe another chat: its command ran beside ${shortened(cause.command)}`;
    case 'commit':
      return `Came with git ${cause.how}`;
    case 'otherChat':
      return 'Changed by another chat';
    case 'interrupted':
      return 'Maybe you: changed after the last checkpoint of an interrupted turn';
    case undefined:
      return 'Changed by you or another program';
  }
}

const WHY: Record<WhyUnsaved, string> = {
  ignored: 'ignored by git',
  tooLarge: 'too large to save',
  unreadable: 'could not be read',
  worktree: 'a worktree of its own',
  missed: 'not saved in time',
};

/** Null if the change can be made, and undone. */
export function whyUnrestorable({ from: now, to: then }: PathChange): string | null {
  if (then.kind === 'unsaved')
    return `${now.kind === 'absent' ? 'Deleted or moved' : 'Changed'}; ${WHY[then.why]}`;
  if (now.kind !== 'unsaved') return null;
  return `${then.kind === 'absent' ? 'New, and stays' : 'Changed, and stays'}; ${WHY[now.why]}`;
}
