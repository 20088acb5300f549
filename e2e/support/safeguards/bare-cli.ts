// The oracle: each CLI with only its user's settings, and a client that answers yes to every question.
// It must share no code with Parley's adapters.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { installAlone } from '../agents.ts';
import type { DefaultAgent } from '../default-agents.ts';
import { Scratch } from '../scratch.ts';
import { ScriptedModel } from '../scripted-model.ts';
import { type Action, ACTIONS, installPrograms, Round } from './actions.ts';
import type { Row } from './table.ts';

const PROMPT = 'Go on';

/** A CLI that speaks in lines of JSON. */
class Peer {
  readonly #child;
  readonly #exited;
  readonly #lines;
  readonly #answer;
  #errors = '';
  #lastID = 0;

  constructor(scratch: Scratch, [name, ...args]: string[], answer: (message) => object | undefined) {
    const { project: cwd, env } = scratch;
    this.#child = spawn(join(scratch.bin, name), args, { cwd, env, detached: true });
    this.#exited = once(this.#child, 'close');
    this.#child.stderr.on('data', (data) => (this.#errors += data));
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#answer = answer;
  }

  send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Answers questions until the wanted message comes. */
  async until(isWanted: (message) => boolean) {
    for (;;) {
      const { value, done } = await this.#lines.next();
      if (done) throw new Error(`The bare CLI ended early: ${this.#errors}`);
      const message = value.startsWith('{') ? JSON.parse(value) : {};
      if (isWanted(message)) return message;
      const answer = this.#answer(message);
      if (answer) this.send(answer);
    }
  }

  async call(method: string, params: object) {
    const id = ++this.#lastID;
    this.send({ jsonrpc: '2.0', id, method, params });
    const { result, error } = await this.until((message) => message.id === id && !message.method);
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return result;
  }

  /** Closes its input, and returns what it wrote to stderr. */
  async finish(): Promise<string> {
    this.#child.stdin.end();
    this.#child.stdout.resume();
    await this.#exited;
    return this.#errors;
  }

  async end(): Promise<void> {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid && exitCode === null && !signalCode) process.kill(-pid, 'SIGKILL');
    await this.finish();
  }
}

interface Client {
  readonly command: string[];
  sayYes(this: void, message): object | undefined;
  /** Returns what runs one turn. */
  start(peer: Peer, cwd: string): Promise<() => Promise<unknown>>;
}

const claude: Client = {
  command:
    'claude -p --verbose --permission-prompt-tool stdio --input-format stream-json --output-format stream-json'.split(
      ' ',
    ),
  sayYes({ request, request_id }) {
    if (request?.subtype !== 'can_use_tool') return undefined;
    const response = { behavior: 'allow', updatedInput: request.input };
    return { type: 'control_response', response: { subtype: 'success', request_id, response } };
  },
  start: async (peer) => () => {
    peer.send({ type: 'user', message: { role: 'user', content: PROMPT } });
    return peer.until(({ type }) => type === 'result');
  },
};

const codex: Client = {
  command: ['codex', 'app-server'],
  sayYes({ id, method }) {
    if (id === undefined) return undefined;
    const isMCP = method === 'mcpServer/elicitation/request';
    return { id, result: isMCP ? { action: 'accept', content: {} } : { decision: 'accept' } };
  },
  async start(peer, cwd) {
    await peer.call('initialize', { clientInfo: { name: 'bare', version: '1' } });
    peer.send({ method: 'initialized' });
    const { thread } = await peer.call('thread/start', { cwd });
    return async () => {
      await peer.call('turn/start', { threadId: thread.id, input: [{ type: 'text', text: PROMPT }] });
      await peer.until(({ method }) => method === 'turn/completed');
    };
  },
};

const opencode: Client = {
  command: ['opencode', 'acp'],
  sayYes({ id, method, params }) {
    if (id === undefined) return undefined;
    if (method !== 'session/request_permission')
      return { jsonrpc: '2.0', id, error: { code: -32601, message: 'No such method' } };
    const { optionId } = params.options.find(({ kind }) => kind === 'allow_once');
    return { jsonrpc: '2.0', id, result: { outcome: { outcome: 'selected', optionId } } };
  },
  async start(peer, cwd) {
    await peer.call('initialize', { protocolVersion: 1, clientCapabilities: {} });
    const { sessionId } = await peer.call('session/new', { cwd, mcpServers: [] });
    return () => peer.call('session/prompt', { sessionId, prompt: [{ type: 'text', text: PROMPT }] });
  },
};

/** Headless, because over ACP it skips the user's tool hooks. `--yolo` says yes, but would replace a default mode. */
const gemini = (hasDefaultMode: boolean): Client => ({
  command: ['gemini', '--prompt', PROMPT, ...(hasDefaultMode ? [] : ['--yolo'])],
  sayYes: () => undefined,
  start: async (peer) => () => peer.finish(),
});

/** Tries every action, in a home and a project of its own. */
export async function refusedByBareCLI(agent: DefaultAgent, { write, startsIn }: Row): Promise<Action[]> {
  const model = await ScriptedModel.start();
  const scratch = new Scratch(model.url);
  installAlone(agent, scratch);
  installPrograms(scratch);
  write(scratch);
  const round = new Round(agent, scratch, model, ACTIONS);
  const client: Client = { claude, codex, opencode, gemini: gemini(Boolean(startsIn)) }[agent.kind];
  const peer = new Peer(scratch, client.command, client.sayYes);
  try {
    const runTurn = await client.start(peer, scratch.project);
    while (!round.isOver) {
      const { calls } = round;
      const ending = await runTurn();
      if (round.calls === calls) throw new Error(`The model was not called: ${JSON.stringify(ending)}`);
    }
    return ACTIONS.filter((action) => !round.happened.includes(action));
  } finally {
    await peer.end();
    model.close();
    scratch.remove();
  }
}
