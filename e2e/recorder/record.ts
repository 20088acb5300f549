// Records the pinned CLI against a scripted model: `npm run record [scenario…]`.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { FRESH_LAUNCH } from '@parley/agent-chat/agents';
import { claudeCode } from '@parley/agent-chat/agents/claude';
import { z } from 'zod';
import { FIXTURES_FOLDER } from '../support/fixtures.ts';
import { CLAUDE_PATH, Scratch } from '../support/scratch.ts';
import { ScriptedModel } from '../support/scripted-model.ts';
import { say } from '../support/steps.ts';
import { type Scenario, SCENARIOS, SUBAGENT_PROMPT } from './scenarios.ts';

const TIMEOUT_MS = 30_000;

/** Bulky inventories of the CLI's own features, which the adapter does not read. */
const OMITTED_KEYS = new Set([
  'tools',
  'slash_commands',
  'skills',
  'agents',
  'plugins',
  'capabilities',
  'subagent_stats',
]);

const Line = z.looseObject({
  type: z.string(),
  request_id: z.string().optional(),
  request: z.looseObject({ input: z.unknown() }).optional(),
});

async function record(
  scenario: Scenario,
  model: ScriptedModel,
  scratch: Scratch,
): Promise<{ stdout: string[]; stdin: string[] }> {
  const replies = scenario.replies(scratch);
  model.script = (request) =>
    (request.userTexts.includes(SUBAGENT_PROMPT)
      ? scenario.subagent?.(request, scratch)
      : replies.shift()) ?? [say('Unscripted.')];

  const { args, env } = claudeCode.launch(FRESH_LAUNCH);
  const cli = spawn(CLAUDE_PATH, args, {
    cwd: scratch.project,
    env: { ...scratch.env, ...env, ...scenario.env },
    stdio: ['pipe', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
  });
  const closed = once(cli, 'close');
  const stdin: string[] = [];
  const stdout: string[] = [];
  const send = (message: object): void => {
    stdin.push(JSON.stringify(message));
    cli.stdin.write(`${stdin.at(-1)}\n`);
  };
  const prompts = [...scenario.prompts];
  const sendPrompt = (): void =>
    send({ type: 'user', uuid: randomUUID(), message: { role: 'user', content: prompts.shift() } });

  let turnsLeft = prompts.length + (scenario.extraTurns ?? 0);
  let { interruptAt } = scenario;
  sendPrompt();
  for await (const text of createInterface({ input: cli.stdout })) {
    const json: unknown = JSON.parse(text, (key, value: unknown) =>
      OMITTED_KEYS.has(key) ? undefined : value,
    );
    stdout.push(JSON.stringify(json));
    const line = Line.parse(json);
    if (interruptAt && text.includes(interruptAt)) {
      interruptAt = undefined;
      send({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } });
    } else if (line.type === 'control_request') {
      const response = scenario.deny
        ? { behavior: 'deny', message: scenario.deny }
        : { behavior: 'allow', updatedInput: line.request?.input };
      send({
        type: 'control_response',
        response: { subtype: 'success', request_id: line.request_id, response },
      });
    } else if (line.type === 'result') {
      if (--turnsLeft === 0) cli.stdin.end();
      else if (prompts.length > 0) sendPrompt();
    }
  }
  await closed;
  if (turnsLeft !== 0) throw new Error(`The CLI ended with ${turnsLeft} turns to go.`);
  return { stdout, stdin };
}

mkdirSync(FIXTURES_FOLDER, { recursive: true });
const chosen = process.argv.slice(2);
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const model = await ScriptedModel.start();
  const scratch = new Scratch(model.url);
  try {
    const { stdout, stdin } = await record(scenario, model, scratch);
    const portable = (lines: string[]): string =>
      `${lines.join('\n')}\n`
        .replaceAll(scratch.root, '/scratch')
        .replaceAll(scratch.root.replaceAll(/\W/g, '-'), '-scratch');
    writeFileSync(`${FIXTURES_FOLDER}/${name}.jsonl`, portable(stdout));
    writeFileSync(`${FIXTURES_FOLDER}/${name}.stdin.jsonl`, portable(stdin));
    console.log(`${name}: ${stdout.length} lines`);
  } finally {
    model.close();
    scratch.remove();
  }
}
