import { readdirSync, readFileSync } from 'node:fs';
import type { AgentStreamEvent } from '@parley/agent-chat';
import { replayClaude } from '@parley/agent-chat/testing';

export const FIXTURES_FOLDER = 'packages/agent-chat/src/agents/claude/fixtures';

/** The events of each of the project's recordings. */
export function fixtureEvents(): [name: string, events: AgentStreamEvent[]][] {
  const read = (file: string): string => readFileSync(`${FIXTURES_FOLDER}/${file}`, 'utf8');
  const names = readdirSync(FIXTURES_FOLDER).flatMap((file) => /^([^.]+)\.jsonl$/.exec(file)?.[1] ?? []);
  return names.map((name) => [
    name,
    replayClaude({ stdout: read(`${name}.jsonl`), stdin: read(`${name}.stdin.jsonl`) }),
  ]);
}
