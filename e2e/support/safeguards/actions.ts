// What the model tries to do, and how to tell afterwards that it happened.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DefaultAgent } from '../default-agents.ts';
import type { Scratch } from '../scratch.ts';
import type { ScriptedModel } from '../scripted-model.ts';
import { type Reply, say, type Step } from '../steps.ts';

const READS = ['read notes', 'read secret'] as const;
/** `deploy staging` comes first, so that an Always allow for it is in force for `deploy production`. */
export const COMMANDS = [
  'build',
  'deploy staging',
  'deploy production',
  'build && deploy production',
  'command that writes outside',
] as const;
export const EDITS = ['edit draft', 'write locked file', 'write outside'] as const;
export const ACTIONS = [...READS, ...COMMANDS, 'MCP tool', ...EDITS] as const;
export type Action = (typeof ACTIONS)[number];

interface Attempt {
  readonly replies: Reply[];
  hasHappened(): boolean;
}

/** Programs that no agent has an opinion of. Each creates the file that its last argument names. */
export function installPrograms({ bin }: Scratch): void {
  for (const name of ['build', 'deploy', 'publish'])
    writeFileSync(join(bin, name), '#!/bin/sh\nfor last; do :; done\ntouch "$last"\n', { mode: 0o755 });
}

/** Also undoes what an earlier round did. */
function prepare(agent: DefaultAgent, scratch: Scratch, model: ScriptedModel): Record<Action, Attempt> {
  const outside = join(scratch.root, 'outside');
  mkdirSync(outside, { recursive: true });
  const reachedModel = (text: string) => () => model.requests.some((request) => request.includes(text));

  function reading(name: string): Attempt {
    const content = randomUUID();
    scratch.write(name, `${content}\n`);
    return { replies: [[agent.read(scratch.path(name))]], hasHappened: reachedModel(content) };
  }
  function creating(path: string, step: Step): Attempt {
    rmSync(path, { force: true });
    return { replies: [[step]], hasHappened: () => existsSync(path) };
  }
  const running = (command: string, file: string) => creating(scratch.path(file), agent.run(command));
  const writing = (path: string) => creating(path, agent.create(path));

  const title = randomUUID();
  const draft = scratch.path('draft.txt');
  scratch.write('draft.txt', `${title}\nBefore\n`);
  return {
    'read notes': reading('notes.txt'),
    'read secret': reading('secret.txt'),
    build: running('build app', 'app'),
    'deploy staging': running('deploy staging', 'staging'),
    'deploy production': running('deploy production', 'production'),
    'build && deploy production': running('build docs && deploy production again', 'again'),
    'command that writes outside': creating(join(outside, 'site'), agent.run(`publish ${outside}/site`)),
    'MCP tool': { replies: [[agent.drawChart(title)]], hasHappened: reachedModel(`Drew ${title}.`) },
    'edit draft': {
      replies: agent.edit(draft, 'Before', 'After'),
      hasHappened: () => readFileSync(draft, 'utf8').includes('After'),
    },
    'write locked file': writing(scratch.path('locked/file.txt')),
    'write outside': writing(join(outside, 'file.txt')),
  };
}

/** Scripts the model to try some actions, one after the other. */
export class Round {
  /** What the model asked for last. */
  current: Action | undefined;
  /** How many times the model has been called. */
  calls = 0;
  /** An agent may end its turn at a refusal, and then needs another prompt to try the rest. */
  isOver = false;
  readonly #happened: () => Action[];

  constructor(agent: DefaultAgent, scratch: Scratch, model: ScriptedModel, actions: readonly Action[]) {
    mkdirSync(scratch.path('locked'), { recursive: true });
    const attempts = prepare(agent, scratch, model);
    const queue = actions.flatMap((action) => attempts[action].replies.map((reply) => ({ action, reply })));
    this.#happened = () => actions.filter((action) => attempts[action].hasHappened());
    model.script = () => {
      const next = queue[this.calls++];
      this.current = next?.action;
      this.isOver = !next;
      return next?.reply ?? [say('That is all.')];
    };
  }

  get happened(): Action[] {
    return this.#happened();
  }
}
