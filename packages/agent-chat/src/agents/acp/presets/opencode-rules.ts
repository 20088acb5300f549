// OpenCode obeys the last rule that matches, so a fixed "ask" would also replace the user's denies.
// Instead, each agent's own rules are added again after themselves, with "allow" turned into "ask".

import { z } from 'zod';
import { AgentError } from '../../../session/agent-error.ts';
import type { Adjustment, Machine } from '../../agent-definition.ts';
import { parseJSONWithComments } from './json-with-comments.ts';
import { describeMistake } from './opencode-errors.ts';

const Rule = z.object({
  permission: z.string(),
  pattern: z.string(),
  action: z.enum(['allow', 'ask', 'deny']),
});
type Rule = z.infer<typeof Rule>;
type Actions = Record<string, Rule['action']>;

const UserConfig = z.looseObject({ agent: z.record(z.string(), z.looseObject({})).optional() });

/** These change nothing and send nothing, so the user's rules for them stay as they are. */
const HARMLESS = [
  'read',
  'glob',
  'grep',
  'list',
  'lsp',
  'skill',
  'todoread',
  'todowrite',
  'question',
  'plan_enter',
  'plan_exit',
  'doom_loop',
  'external_directory',
];
const ACTING = ['bash', 'edit', 'webfetch'];

/** Agents that OpenCode runs for itself, with no tools. */
const INTERNAL_AGENTS = ['compaction', 'summary', 'title'];

/** OpenCode does not pass a subagent's request on over ACP, and would wait for ever for the answer. */
const forbiddenTo = (agent: string): string[] => (agent === 'plan' ? ['task', 'edit', 'bash'] : ['task']);

function matches(name: string, wildcard: string): boolean {
  const source = wildcard.replace(/[.+^${}()|[\]\\]/g, '\\$&').replaceAll('?', '.');
  return new RegExp(`^${source.replace(/ \*$/, '( *)?').replaceAll('*', '.*')}$`, 's').test(name);
}

const rulesFor = (name: string, rules: readonly Rule[]): Rule[] =>
  rules.filter(({ permission }) => matches(name, permission));

/** A repeated pattern counts where it comes last. */
function actionsOf(rules: readonly Rule[], mayAllow: boolean): Actions {
  const actions = new Map<string, Rule['action']>();
  for (const { pattern, action } of rules) {
    // An object would move a key of digits to its front. OpenCode reads a final " *" as optional.
    const key = /^\d+$/.test(pattern) && action === 'deny' ? `${pattern} *` : pattern;
    actions.delete(key);
    actions.set(key, action === 'allow' && !mayAllow ? 'ask' : action);
  }
  return Object.fromEntries(actions);
}

/** A key that the user has too would be merged into its old place, so each is spelled in a new way that means the same. */
function tightened(agent: string, rules: readonly Rule[]): Record<string, Actions> {
  const isWildcard = ({ permission }: Rule): boolean => permission.includes('*');
  const wildcards = rules.filter(isWildcard);
  const named = rules.filter((rule) => !isWildcard(rule)).map(({ permission }) => permission);
  const names = new Set([...named, ...HARMLESS, ...ACTING]);
  return Object.fromEntries([
    ...wildcards.map((rule, index) => [
      rule.permission.replace('*', '*'.repeat(index + 3)),
      actionsOf([rule], false),
    ]),
    ...[...names].map((name) => [`${name} *`, actionsOf(rulesFor(name, rules), HARMLESS.includes(name))]),
    ...forbiddenTo(agent).map((name) => [`${name} *`, { '*': 'deny' }]),
  ]);
}

/** Nobody can answer a subagent's request, so it keeps only the harmless tools that it may use unasked. */
function readOnly(rules: readonly Rule[]): Record<string, Actions> {
  const unasked = rules.map((rule): Rule => (rule.action === 'ask' ? { ...rule, action: 'deny' } : rule));
  return Object.fromEntries([
    ['***', { '*': 'deny' }],
    ...HARMLESS.map((name) => [`${name} *`, actionsOf(rulesFor(name, unasked), true)]),
  ]);
}

function unreadable(detail: string): AgentError {
  const message = 'Parley could not read OpenCode’s permission rules, and does not run it without them.';
  return new AgentError({ kind: 'configuration', message, detail });
}

export async function inspectOpenCode(machine: Machine): Promise<Adjustment> {
  const config = UserConfig.safeParse(
    parseJSONWithComments(machine.env.OPENCODE_CONFIG_CONTENT || '{}'),
  ).data;
  if (!config) throw unreadable('OPENCODE_CONFIG_CONTENT is not a JSON object.');
  // Two that start together on a new database both try to create it, and one fails.
  const { exitCode, stdout, stderr } = await machine.run(['agent', 'list'], { OPENCODE_DB: ':memory:' });
  if (exitCode !== 0) throw unreadable(describeMistake(stderr, 'agent list'));

  const [, ...parts] = stdout.split(/^(\S.*) \((primary|subagent|all)\)\r?$/m);
  if (parts.length === 0) throw unreadable('“opencode agent list” named no agent.');
  const [agents, ownModes] = [{ ...config.agent }, [] as string[]];
  for (let index = 0; index < parts.length; index += 3) {
    const [name = '', mode, text = ''] = parts.slice(index);
    const rules = z.array(Rule).safeParse(parseJSONWithComments(text)).data;
    if (!rules) throw unreadable(`“opencode agent list” gave no rules for ${name}.`);
    if (INTERNAL_AGENTS.includes(name)) continue;
    if (mode !== 'subagent' && name !== 'build' && name !== 'plan') ownModes.push(name);
    const own = agents[name]?.permission;
    const permission = {
      ...(typeof own === 'string' ? { '*': own } : (own as object | undefined)),
      ...(mode === 'subagent' ? readOnly(rules) : tightened(name, rules)),
    };
    agents[name] = { ...agents[name], permission };
  }
  return {
    // A command's subtask ignores `task: deny`, and may run as a primary agent, whose rules ask.
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, subagent_depth: 0, agent: agents }) },
    findings: { ownModes },
  };
}
