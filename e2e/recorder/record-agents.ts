// Records Codex, Gemini CLI and OpenCode against a scripted model, through Parley's own adapters: `npm run record:agents [-- codex]`.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LineFramer } from '@parley/agent-chat';
import { agentOfKind, FRESH_LAUNCH, type LaunchOptions } from '@parley/agent-chat/agents';
import { PtyTerminal } from '../../src/main/terminal/pty-terminal.ts';
import { OTHER_AGENTS, type TestedAgent } from '../support/agents.ts';
import { Scratch } from '../support/scratch.ts';
import { ScriptedModel } from '../support/scripted-model.ts';
import { say, think } from '../support/steps.ts';
import { converse, type Exchanged, knowingFirstTurn, PROMPTS, recordingPath } from './conversation.ts';
import { recordHistory } from './record-history.ts';

/** The agents' own prose, which is theirs, and which no test reads. */
const OMITTED_KEYS = new Set([
  'description',
  'shortDescription',
  'interface',
  'availabilityNux',
  'upgradeInfo',
  'authMethods',
]);

async function record(
  { kind }: TestedAgent,
  scratch: Scratch,
  name: string,
  prompts: string[],
  more: Partial<LaunchOptions> = {},
) {
  const agent = agentOfKind(kind as never);
  const options = { ...FRESH_LAUNCH, folder: scratch.project, secret: 'secret', ...more };
  const { args, env } = agent.launch(options);
  const lines: Exchanged[] = [];
  const note = (from: Exchanged['from'], text: string) =>
    lines.push({
      from,
      message: JSON.parse(text, (key, value) =>
        OMITTED_KEYS.has(key)
          ? ''
          : typeof value === 'string'
            ? value.replace(/(?<=^<session_context>)[^]*/, '')
            : value,
      ),
    });
  const framer = new LineFramer({ line: (text) => note('agent', text), lineTooLong() {} });
  const launch = {
    executable: join(scratch.bin, agent.executableName),
    args,
    cwd: scratch.project,
    env: { ...scratch.env, ...env },
  };
  const terminal = new PtyTerminal(launch, scratch.root, [
    { stdout: (bytes) => framer.push(bytes), stdin: (text) => note('parley', text), close() {} },
  ]);

  const outcome = await converse(kind, terminal, prompts, options, async () => {
    while (!existsSync(scratch.path('begun'))) await sleep(50);
  }).catch((error: unknown) => (name === 'signed-out' ? [] : Promise.reject(error)));

  const path = recordingPath(kind, name);
  mkdirSync(dirname(path), { recursive: true });
  // Codex's raw messages hold its instructions to the model.
  const text = lines
    .filter(({ message }) => !/^{"method":"rawResponseItem.*?"type":"message"/.test(JSON.stringify(message)))
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
  writeFileSync(
    path,
    text
      .replaceAll(scratch.root, '/scratch')
      .replaceAll(scratch.root.slice(1), 'scratch')
      .replaceAll(`"${hostname()}"`, '"host"'),
  );
  console.log(`${path}: ${lines.length} lines`);
  return outcome;
}

const wanted = process.argv.slice(2);
for (const agent of OTHER_AGENTS.filter(({ kind }) => wanted.length === 0 || wanted.includes(kind))) {
  const model = await ScriptedModel.start();
  const scratch = new Scratch(model.url);
  try {
    agent.install(scratch);
    const script = {
      [PROMPTS[0]]: [[think('A greeting is wanted.'), say('Héllo 世界.', { characters: 4, intervalMs: 2 })]],
      [PROMPTS[1]]: [[agent.run('touch allowed; echo one')], [say('It ran.')]],
      [PROMPTS[2]]: [[agent.run('touch denied')], [say('Understood.')]],
      [PROMPTS[3]]: [
        ...agent.edit(scratch.path('README.md'), 'Says hello.', 'Says goodbye.'),
        [say('Edited it.')],
      ],
      [PROMPTS[4]]: [[agent.run('touch begun; tail -f README.md')]],
    };
    model.script = ({ prompt, step }) => script[prompt]?.[step] ?? [say('Still here.')];
    const events = await record(agent, scratch, 'turns', PROMPTS);
    await record(agent, scratch, 'resume', ['Again'], knowingFirstTurn(events));
    recordHistory(agent, scratch, events);
    agent.signOut(scratch);
    await record(agent, scratch, 'signed-out', ['A secret']);
  } finally {
    model.close();
    scratch.remove();
  }
}
