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
    case 'duringCommand':
      return `You or the agent, during ${shortened(cause.command)}`;
    case 'backgroundCommand':
      return `You or the background task ${shortened(cause.command)}`;
    case 'sharedCommand':
      return `This chat or another, during ${shortened(cause.command)}`;
    case 'restore':
      return 'You reverted it';
    case 'commit':
      return `Came with git ${cause.how}`;
    case 'otherChat':
      return 'Changed by another chat';
    case 'interrupted':
      return 'You or the agent, in an interrupted turn';
    case undefined:
      return 'Changed by you or another program';
  }
}

const WHY: Record<WhyUnsaved, string> = {
  ignored: 'ignored by git',
  tooLarge: 'too large to save',
  unreadable: 'could not be read',
  worktree: 'a worktree of its own',
  repository: 'git history is not saved',
  missed: 'in no checkpoint',
};

/** Null if the change can be made, and undone. */
export function whyUnrestorable({ from: now, to: then }: PathChange): string | null {
  if (then.kind === 'unsaved')
    return `${now.kind === 'absent' ? 'Deleted or moved' : 'Changed'}; ${WHY[then.why]}`;
  if (now.kind !== 'unsaved') return null;
  return `${then.kind === 'absent' ? 'New file is kept' : 'Changed file is kept'}; ${WHY[now.why]}`;
}
