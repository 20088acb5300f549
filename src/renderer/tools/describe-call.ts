import type { ToolDetail } from '@parley/agent-chat';
import { isUnfinished, outputOf, type ToolCall, type ToolKind } from '@parley/agent-chat';
import { revealInvisible, shorten } from '../code/invisible.ts';
import { relativeTo } from '../ui/format.ts';

/** While it runs, once it has, and when it did not. */
type Verbs = readonly [doing: string, done: string, plain: string];

const VERBS: Record<ToolKind, Verbs> = {
  read: ['Reading', 'Read', 'Read'],
  edit: ['Editing', 'Edited', 'Edit'],
  execute: ['Running', 'Ran', 'Run'],
  search: ['Searching', 'Searched', 'Search'],
  fetch: ['Fetching', 'Fetched', 'Fetch'],
  subagent: ['Delegating', 'Delegated', 'Delegate'],
  think: ['Planning', 'Planned', 'Plan'],
  other: ['Using', 'Used', 'Use'],
};

const MAX_SUBJECT_LENGTH = 300;

const TASK_VERBS = { pending: 'Planned', inProgress: 'Started', completed: 'Finished' };

export function describeEdit(
  { path, change }: Extract<ToolDetail, { type: 'edit' }>,
  folder: string,
): { verbs: Verbs; subject: string } {
  const subject = relativeTo(folder, path);
  if (change.type === 'write') return { verbs: ['Writing', 'Wrote', 'Write'], subject };
  if (change.type === 'patch' && change.movesTo)
    return {
      verbs: ['Moving', 'Moved', 'Move'],
      subject: `${subject} to ${relativeTo(folder, change.movesTo)}`,
    };
  return {
    verbs: change.type === 'patch' && change.deletes ? ['Deleting', 'Deleted', 'Delete'] : VERBS.edit,
    subject,
  };
}

function wordsFor(call: ToolCall, folder: string): { verbs: Verbs; subject: string } {
  const { detail, kind, name, partialInput } = call;
  const verbs = VERBS[kind];
  switch (detail?.type) {
    case undefined:
      if (partialInput?.path)
        return { verbs: ['Writing', 'Wrote', 'Write'], subject: relativeTo(folder, partialInput.path) };
      return { verbs, subject: kind === 'other' ? name : '' };
    case 'read':
      return { verbs, subject: relativeTo(folder, detail.path) };
    case 'edit':
      return describeEdit(detail, folder);
    case 'command':
      return { verbs, subject: detail.command };
    case 'search':
      if (detail.scope === 'web')
        return {
          verbs: ['Searching the web for', 'Searched the web for', 'Search the web for'],
          subject: detail.query,
        };
      return {
        verbs:
          detail.scope === 'fileNames'
            ? ['Listing', 'Listed', 'List']
            : ['Searching for', 'Searched for', 'Search for'],
        subject: detail.query,
      };
    case 'skill':
      return {
        verbs: ['Using the skill', 'Used the skill', 'Use the skill'],
        subject: `${detail.name} ${detail.argument}`,
      };
    case 'mcp':
      return {
        verbs: ['Calling', 'Called', 'Call'],
        subject: `${detail.server} › ${detail.tool.replaceAll('_', ' ')}`,
      };
    case 'fetch':
      return { verbs, subject: detail.url };
    case 'subagent':
      return { verbs, subject: detail.description };
    case 'questions':
      return {
        verbs: ['Asking', 'Asked', 'Ask'],
        subject: detail.questions.map(({ text }) => text).join(' '),
      };
    case 'proposal':
      return { verbs: ['Proposing', 'Proposed', 'Propose'], subject: 'a plan' };
    case 'plan': {
      const [task, ...others] = outputOf(call)?.tasks ?? [];
      if (task && others.length === 0)
        return { verbs: ['Planning', TASK_VERBS[task.status], 'Plan'], subject: task.text };
      return { verbs: ['Checking', 'Checked', 'Check'], subject: 'the task list' };
    }
    case 'generic':
      return { verbs: VERBS.other, subject: name };
  }
}

/** A call's verb and subject. The verb is in the past only if the thing was done. */
export function describeCall(call: ToolCall, folder: string): { verb: string; subject: string } {
  const { verbs, subject } = wordsFor(call, folder);
  const [doing, done, plain] = verbs;
  const { status } = call;
  const didRun =
    status.type === 'completed' ||
    (status.type === 'failed' && status.reason.exitCode !== undefined) ||
    declinedAs(call) !== undefined;
  const isUnderWay = isUnfinished(call) && !isWaiting(call);
  return {
    verb: didRun ? done : isUnderWay ? doing : plain,
    subject: revealInvisible(shorten(subject.replace(/[ \t\n]+/g, ' '), MAX_SUBJECT_LENGTH)),
  };
}

/** Its input is known, but it has not begun. */
export const isWaiting = ({ status, detail }: ToolCall): boolean =>
  status.type === 'pending' && detail !== null;

const DECLINED: Partial<Record<ToolDetail['type'], string>> = {
  questions: 'skipped',
  proposal: 'not approved',
};

/** A question or a plan was put to the user even if they turned it down, so it is not called denied. */
export const declinedAs = ({ status, detail }: ToolCall): string | undefined =>
  detail && status.type === 'failed' && status.reason.kind === 'denied' ? DECLINED[detail.type] : undefined;

export const hasFailed = ({ status }: ToolCall): boolean =>
  status.type === 'failed' && status.reason.kind === 'error';
