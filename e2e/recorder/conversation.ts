import type { AgentStreamEvent, TerminalSession } from '@parley/agent-chat';
import { createDialogueSessionFactory, FRESH_LAUNCH, type LaunchOptions } from '@parley/agent-chat/agents';

/** One line of a recording. */
export interface Exchanged {
  readonly from: 'parley' | 'agent';
  readonly message: { readonly method?: string; readonly id?: unknown };
}

export const recordingPath = (kind: string, name: string): string =>
  `packages/agent-chat/src/agents/${kind === 'codex' ? 'codex/fixtures/' : `acp/fixtures/${kind}-`}${name}.jsonl`;

export const historyPath = (kind: string): string =>
  `packages/agent-chat/src/agents/${kind === 'codex' ? 'codex' : 'acp'}/saved/fixtures/${kind}.jsonl`;

export const PROMPTS = ['Greet me', 'Run it', 'Run another', 'Edit it', 'Wait'];

/** Launch options for a chat that has only the first turn of these events. */
export function knowingFirstTurn(events: readonly AgentStreamEvent[]): Partial<LaunchOptions> {
  const { turnID, result } = events.find((event) => event.type === 'sessionEnd');
  const { info } = events
    .filter((event) => event.type === 'sessionInit')
    .findLast((event) => event.turnID === turnID);
  const prompts = PROMPTS.slice(0, 1);
  return {
    resume: info.agentSessionID,
    knownTurns: [
      { id: turnID, prompts, agentTurnID: info.agentTurnID ?? null, agentMessageID: result.agentMessageID },
    ],
  };
}

/** The user's side of each recording. A request is denied in the third turn, and the fifth is stopped once `whenRunning` resolves. */
export async function converse(
  kind: string,
  terminal: TerminalSession,
  prompts: readonly string[],
  options: Partial<LaunchOptions>,
  whenRunning: () => Promise<unknown>,
): Promise<AgentStreamEvent[]> {
  let ids = 0;
  const environment = { now: () => 0, sleep: async () => {}, newID: () => `id-${++ids}` };
  const session = createDialogueSessionFactory(environment, { ...FRESH_LAUNCH, ...options })(
    'chat' as never,
    terminal,
    kind as never,
  );
  const [events, left] = [[] as AgentStreamEvent[], [...prompts]];
  let prompt: string | undefined;
  function next(): Promise<void> {
    prompt = left.shift();
    return prompt ? session.send({ type: 'text', text: prompt }) : session.terminate();
  }

  const started = session
    .start()
    .then(next)
    .catch(async (error: unknown) => {
      await session.terminate();
      return error;
    });
  for await (const event of session.transcript) {
    events.push(event);
    if (event.type === 'sessionEnd' && !event.isImported) void next();
    if (event.type !== 'approvalRequested') continue;
    await session.approve(
      event.request,
      prompt === PROMPTS[2] ? { type: 'deny', reason: '' } : { type: 'allow' },
    );
    if (prompt === PROMPTS[4])
      void whenRunning()
        .then(() => session.interrupt())
        .catch(() => {});
  }
  const error = await started;
  if (error) throw error;
  return events;
}
