import { AgentError, toAssistantError } from '../../session/agent-error.ts';
import type { KnownTurn, LaunchOptions } from '../agent-definition.ts';
import type { Channel } from './channel.ts';
import { forkBefore, forkParams } from './fork-point.ts';
import type { CallParams, CallResult } from './wire/calls.ts';

export type SavedTurn = CallResult<'thread/turns/list'>['data'][number];
type Opening = Omit<CallParams<'thread/resume'>, 'threadId' | 'excludeTurns'>;

const MISSING = /no rollout found|not found|invalid (thread|session) id/i;
/** Codex forks neither an archived thread nor one in its first format. */
const CANNOT_FORK = /is archived|failed to read session metadata/;

/** Starts, resumes or forks the chat's thread. */
export async function openThread(
  channel: Channel,
  opening: Opening,
  { resume, forkFrom, forkAt }: LaunchOptions,
): Promise<CallResult<'thread/resume'>> {
  const threadId = forkFrom ?? resume;
  // Codex offers the model's raw calls only for a new thread.
  if (!threadId) return channel.call('thread/start', { ...opening, experimentalRawEvents: true });
  const reopening = { ...opening, threadId, excludeTurns: true };
  try {
    return await (forkFrom ? fork(channel, reopening, forkAt) : channel.call('thread/resume', reopening));
  } catch (error) {
    const { kind, message } = toAssistantError(error);
    const isMissing = MISSING.test(message) || (forkFrom !== null && CANNOT_FORK.test(message));
    throw kind !== 'configuration' && isMissing ? new AgentError({ kind: 'sessionMissing', message }) : error;
  }
}

async function fork(
  channel: Channel,
  thread: CallParams<'thread/resume'>,
  forkAt: string | null,
): Promise<CallResult<'thread/fork'>> {
  const forkTo = (at: string | null): Promise<CallResult<'thread/fork'>> =>
    channel.call('thread/fork', { ...thread, ...forkParams(at) });
  try {
    return await forkTo(forkAt);
  } catch (error) {
    if (!/in.progress turn/.test(toAssistantError(error).message)) throw error;
    // A turn that crashed stays in progress for good, and Codex will not end a fork with one by name.
    const turns = await turnsOf(channel, thread.threadId);
    const index = turns.findIndex(({ id }) => id === forkAt);
    if (index === -1) throw error;
    const next = turns[index + 1];
    return forkTo(next ? forkBefore(next.id) : null);
  }
}

export async function turnsOf(channel: Channel, threadId: string): Promise<SavedTurn[]> {
  const turns: SavedTurn[] = [];
  for (let cursor: string | null | undefined = null; cursor !== undefined;) {
    const page: CallResult<'thread/turns/list'> = await channel.call('thread/turns/list', {
      threadId,
      cursor,
      sortDirection: 'asc',
      itemsView: 'full',
    });
    turns.push(...page.data);
    cursor = page.nextCursor;
  }
  return turns;
}

const promptOf = ({ items: [first] }: SavedTurn): string | undefined =>
  first?.type === 'userMessage' ? first.content.flatMap(({ text }) => text ?? []).join('\n') : undefined;

/** The user's turns that came after the last one that the chat has. */
export function turnsAfter(known: readonly KnownTurn[], saved: readonly SavedTurn[]): SavedTurn[] {
  // Older chats have only the id that a turn's end gave.
  const ids = known.map(({ agentTurnID, agentMessageID }) => agentTurnID ?? agentMessageID);
  const last = saved.findLastIndex(({ id }) => ids.includes(id));
  const later = saved.slice(last + 1).filter((turn) => promptOf(turn) !== undefined);
  // So a turn of theirs that crashed has no id, and is known by its place and its whole prompt.
  for (const { prompts } of known.slice(ids.findLastIndex((id) => id !== null) + 1))
    if (later[0] && promptOf(later[0]) === prompts[0]) later.shift();
  return later;
}
