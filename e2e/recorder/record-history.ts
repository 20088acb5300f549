// Keeps what an agent itself saved of a recorded conversation.

import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentStreamEvent } from '@parley/agent-chat';
import type { TestedAgent } from '../support/agents.ts';
import type { Scratch } from '../support/scratch.ts';
import { historyPath } from './conversation.ts';

/** The agents' own prose and settings, which no reader needs. */
const OMITTED_KEYS = new Set([
  'base_instructions',
  'state',
  'thread_settings',
  'permission_profile',
  'collaboration_mode',
  'description',
  'resultDisplay',
]);

function trimmed(line: string): string {
  return JSON.stringify(JSON.parse(line), function (key, value) {
    const isNeeded = this.type === 'tool' || 'subject' in this || value?.fileDiff;
    if (OMITTED_KEYS.has(key) && !isNeeded) return undefined;
    if (key === 'content' && this.role === 'developer') return [];
    return typeof value === 'string'
      ? value.replace(/(?<=^<(session_context|turn_aborted)>)[^]*/, '</$1>')
      : value;
  });
}

export function recordHistory(
  { kind }: TestedAgent,
  scratch: Scratch,
  events: readonly AgentStreamEvent[],
): void {
  const id = events.findLast((event) => event.type === 'sessionInit').info.agentSessionID;
  const pattern =
    kind === 'codex' ? `.codex/sessions/**/*${id}.jsonl` : `.gemini/tmp/*/chats/*${id.slice(0, 8)}.jsonl`;
  const lines =
    kind === 'opencode'
      ? [execFileSync(join(scratch.bin, kind), ['export', id], { env: scratch.env, encoding: 'utf8' })]
      : readFileSync(globSync(join(scratch.home, pattern))[0], 'utf8')
          .trim()
          .split('\n');
  const text = lines.map((line) => `${trimmed(line)}\n`).join('');
  mkdirSync(dirname(historyPath(kind)), { recursive: true });
  writeFileSync(
    historyPath(kind),
    text.replaceAll(scratch.root, '/scratch').replaceAll(scratch.root.slice(1), 'scratch'),
  );
}
