import { z } from 'zod';
import type { Adjustment, Machine } from '../agent-definition.ts';
import { valuesOfOption } from '../common/arguments.ts';
import { optional } from '../common/lenient.ts';

/** What the running CLI does not tell. */
export const Findings = z
  .object({
    isKeyRefused: z.boolean(),
    /** From the user's arguments, which Parley's own override. */
    mode: z.string().nullable(),
    model: z.string().nullable(),
    /** From `ANTHROPIC_MODEL`. */
    variableModel: z.string().nullable(),
    /** The deny and ask rules as each file has them. The CLI drops one that has a mistake without a word. */
    writtenRules: z.array(z.object({ source: z.string(), file: z.string(), rules: z.array(z.string()) })),
  })
  .catch({ isKeyRefused: false, mode: null, model: null, variableModel: null, writtenRules: [] });
export type Findings = z.infer<typeof Findings>;

/** The CLI remembers an answer about a key by this many of its last characters. */
const KEY_ENDING_LENGTH = 20;

const endings = z.array(z.string()).catch([]);
const GlobalConfig = z.object({
  customApiKeyResponses: optional(z.object({ approved: endings, rejected: endings })),
  oauthAccount: optional(z.object({})),
});
const SettingsWithKey = z.object({ env: z.object({ ANTHROPIC_API_KEY: z.string() }) });

async function readJSON<Value>(
  machine: Machine,
  path: string,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  try {
    return schema.safeParse(JSON.parse((await machine.readText(path)) ?? '')).data;
  } catch {
    return undefined;
  }
}

const ruleList = z.array(z.unknown().transform(String)).catch([]);
export const RestrictingRules = z.object({ deny: ruleList, ask: ruleList });

/** By the CLI's names for them, in falling order of priority. */
const settingsFiles = ({ env, home, folder }: Machine): Record<string, string> => ({
  localSettings: `${folder}/.claude/settings.local.json`,
  projectSettings: `${folder}/.claude/settings.json`,
  userSettings: `${env.CLAUDE_CONFIG_DIR || `${home}/.claude`}/settings.json`,
});

function readWrittenRules(machine: Machine): Promise<Findings['writtenRules']> {
  return Promise.all(
    Object.entries(settingsFiles(machine)).map(async ([source, file]) => {
      const { deny = [], ask = [] } =
        (await readJSON(machine, file, z.object({ permissions: RestrictingRules })))?.permissions ?? {};
      return { source, file, rules: [...deny, ...ask] };
    }),
  );
}

/** With `-p` the CLI bills any key that it finds. Its terminal UI asks first, and remembers the answer. */
async function isKeyRefused(machine: Machine): Promise<boolean> {
  const { env, home } = machine;
  const settings = await Promise.all(
    Object.values(settingsFiles(machine)).map((path) => readJSON(machine, path, SettingsWithKey)),
  );
  const key = (settings.find(Boolean)?.env ?? env).ANTHROPIC_API_KEY;
  if (!key) return false;

  const config = await readJSON(machine, `${env.CLAUDE_CONFIG_DIR || home}/.claude.json`, GlobalConfig);
  const ending = key.trim().slice(-KEY_ENDING_LENGTH);
  if (config?.customApiKeyResponses?.approved.includes(ending)) return false;
  // Someone who is signed in and was never asked gets the terminal UI's default answer, which is no.
  return config?.customApiKeyResponses?.rejected.includes(ending) || config?.oauthAccount !== undefined;
}

export async function inspect(machine: Machine): Promise<Adjustment> {
  const findings: Findings = {
    isKeyRefused: await isKeyRefused(machine),
    mode: valuesOfOption('--permission-mode', machine.args).at(-1) ?? null,
    model: valuesOfOption('--model', machine.args).at(-1) ?? null,
    variableModel: machine.env.ANTHROPIC_MODEL || null,
    writtenRules: await readWrittenRules(machine),
  };
  return { findings, env: findings.isKeyRefused ? { ANTHROPIC_API_KEY: null } : {} };
}

/** A refused key does not count, since chats run without it. */
export async function isSignedIn(machine: Machine): Promise<boolean | null> {
  const withoutKey = (await isKeyRefused(machine)) ? ['--settings', '{"env":{"ANTHROPIC_API_KEY":""}}'] : [];
  const { stdout } = await machine.run([...withoutKey, 'auth', 'status']);
  // The exit code does not tell: a broken configuration also exits with 1.
  const answer = /"loggedIn":\s*(true|false)/.exec(stdout)?.[1];
  return answer ? answer === 'true' : null;
}
