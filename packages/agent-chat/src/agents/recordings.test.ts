import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { converse, knowingFirstTurn, PROMPTS, recordingPath } from '../../../../e2e/recorder/conversation.ts';
import { AgentStreamEvent } from '../model/index.ts';
import { describeChat, FakeTerminal, stateAfter, utf8 } from '../testing/index.ts';

/** Plays the agent's side, holding each part back until Parley has sent what it sent then. */
async function eventsOf(
  kind,
  name,
  prompts,
  { options = {}, pieceBytes = Infinity, alter = (lines) => lines } = {},
) {
  const lines = alter(
    readFileSync(recordingPath(kind, name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  const [terminal, running] = [new FakeTerminal(), Promise.withResolvers()];
  const conversation = converse(
    kind,
    terminal,
    prompts,
    { folder: '/scratch/project', ...options },
    () => running.promise,
  );
  const played = Promise.withResolvers();
  terminal.terminate = () => played.promise.then(() => terminal.end({}));
  async function play() {
    let sent = 0;
    for (const { from, message } of lines) {
      if (from === 'crash') terminal.end({ signal: 'SIGKILL' });
      else if (from === 'agent') {
        const bytes = utf8(`${typeof message === 'string' ? message : JSON.stringify(message)}\n`);
        for (let start = 0; start < bytes.length; start += pieceBytes)
          await terminal.print(bytes.subarray(start, start + pieceBytes));
      } else {
        if (/interrupt|cancel/.test(message.method)) running.resolve();
        await vi.waitFor(() => expect(JSON.parse(terminal.written[sent])).toEqual(message), {
          interval: 1,
          timeout: 20_000,
        });
        sent++;
      }
    }
    played.resolve();
    return conversation;
  }
  const events = await Promise.race([conversation, play()]);
  for (const event of events) AgentStreamEvent.parse(event);
  return events;
}

const replay = async (...given: Parameters<typeof eventsOf>) => stateAfter(await eventsOf(...given));

/** Without what differs by agent: the names of tools, warnings, a read before an edit, and a word after a denial. */
const outline = (state) =>
  describeChat({
    ...state,
    toolCalls: { get: (id) => ({ ...state.toolCalls.get(id), name: state.toolCalls.get(id).kind }) },
  })
    .filter((line) => !/^(notice|read|assistant: Understood)/.test(line))
    .map((line) => line.trim());

const TURNS = [
  ['user: Greet me', 'thinking: A greeting is wanted.', 'assistant: Héllo 世界.', '-- completed'],
  ['user: Run it', 'execute: completed', 'assistant: It ran.', '-- completed'],
  ['user: Run another', 'execute: denied', '-- completed'],
  ['user: Edit it', 'edit: completed', 'assistant: Edited it.', '-- completed'],
  ['user: Wait', 'execute: stopped', '-- stopped'],
].flat();

describe.each(['codex', 'gemini', 'opencode'])('%s', (kind) => {
  test.each([Infinity, 7])(
    'text, reasoning, commands, an edit and Stop, in pieces of %d bytes',
    async (pieceBytes) => {
      const state = await replay(kind, 'turns', PROMPTS, { pieceBytes });
      expect(outline(state)).toEqual(TURNS);
      const outputs = [...state.toolCalls].flatMap(
        ({ kind: own, status }) => (own !== 'read' && status.output) || [],
      );
      expect(outputs[0].text.trim()).toBe('one');
      expect(outputs[1].hunks[0].lines.slice(-2)).toEqual(['-Says hello.', '+Says goodbye.']);
      expect([state.unknownEventCount, state.costUSD === null]).toEqual([0, kind !== 'opencode']);
    },
  );

  test('a resume adds the turns that the chat lacks, and none of the agent’s internals', async () => {
    const options = knowingFirstTurn(await eventsOf(kind, 'turns', PROMPTS));
    const lines = outline(await replay(kind, 'resume', ['Again'], { options }));
    expect(lines.filter((line) => line.startsWith('user'))).toEqual(
      [...PROMPTS.slice(1), 'Again'].map((prompt) => `user: ${prompt}`),
    );
    expect(lines.filter((line) => line.startsWith('assistant'))).toEqual(
      ['It ran.', 'Edited it.', 'Still here.'].map((text) => `assistant: ${text}`),
    );
  });

  test('strange lines are kept, and a crash at a request leaves nothing running', async () => {
    function alter(lines) {
      const asking = lines.findIndex(({ message }) =>
        /requestApproval|request_permission/.test(message.method),
      );
      const strange = ['Not JSON', { method: 'new/thing' }, [1]].map((message) => ({
        from: 'agent',
        message,
      }));
      return [...lines.slice(0, asking), ...strange, { from: 'crash' }];
    }
    const state = await replay(kind, 'turns', PROMPTS.slice(0, 2), { alter });
    expect(outline(state).slice(4)).toEqual(['user: Run it', 'execute: stopped', '-- failed (crashed)']);
    expect(state).toMatchObject({
      unknownEventCount: 3,
      malformedCount: 1,
      isTerminated: true,
      approvals: [],
    });
  });

  test('signed out, no prompt is sent', async () => {
    await expect(replay(kind, 'signed-out', ['A secret'])).rejects.toMatchObject({
      reason: { kind: 'signedOut' },
    });
  });
});
