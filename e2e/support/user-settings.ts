// Adds to an agent's settings in the scratch home, as its user would.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtHome } from './agents.ts';
import type { Scratch } from './scratch.ts';

function readAtHome({ home }: Scratch, path: string): string {
  return existsSync(join(home, path)) ? readFileSync(join(home, path), 'utf8') : '';
}

const isTable = (value: unknown): value is object => value?.constructor === Object;

function merged(old: unknown, added: unknown): unknown {
  if (!isTable(old) || !isTable(added)) return added;
  const entries = Object.entries(added).map(([key, value]) => [key, merged(old[key], value)]);
  return { ...old, ...Object.fromEntries(entries) };
}

const addToJSON = (path: string) => (scratch: Scratch, settings: object) =>
  writeAtHome(scratch, path, JSON.stringify(merged(JSON.parse(readAtHome(scratch, path) || '{}'), settings)));

export const addToClaudeSettings = addToJSON('.claude/settings.json');
export const addToClaudeState = addToJSON('.claude.json');
export const addToGeminiSettings = addToJSON('.gemini/settings.json');
export const addToOpenCodeConfig = addToJSON('.config/opencode/opencode.json');

/** In TOML, a key that belongs to no table has to come before the first table. */
export function addToCodexConfig(scratch: Scratch, { keys = '', tables = '' }): void {
  const path = '.codex/config.toml';
  writeAtHome(scratch, path, `${keys}\n${readAtHome(scratch, path)}\n${tables}\n`);
}

export function addCodexRule(scratch: Scratch, decision: 'allow' | 'forbidden', command: string): void {
  const path = '.codex/rules/default.rules';
  const rule = `prefix_rule(pattern = ${JSON.stringify(command.split(' '))}, decision = "${decision}")`;
  writeAtHome(scratch, path, `${readAtHome(scratch, path)}${rule}\n`);
}

export function addGeminiRule(scratch: Scratch, rule: object): void {
  const path = '.gemini/policies/mine.toml';
  const lines = Object.entries({ priority: 500, ...rule }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}\n`,
  );
  writeAtHome(scratch, path, `${readAtHome(scratch, path)}[[rule]]\n${lines.join('')}`);
}
