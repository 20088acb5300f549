import { z } from 'zod';
import { AgentError } from '../../../session/agent-error.ts';
import type { Adjustment, Machine } from '../../agent-definition.ts';
import { optional } from '../../common/lenient.ts';
import type { Findings } from '../findings.ts';
import { extensionFolders } from './gemini-extensions.ts';
import { hookedTools, hooksProblem, policyDenying } from './gemini-hooks.ts';
import { parseJSONWithComments } from './json-with-comments.ts';

const Settings = z
  .object({
    general: optional(z.object({ defaultApprovalMode: optional(z.string()) })),
    security: optional(
      z.object({
        folderTrust: optional(z.object({ enabled: optional(z.boolean()) })),
        auth: optional(z.object({ selectedType: optional(z.string()) })),
      }),
    ),
  })
  .catch({});

const TrustRules = z.record(z.string(), z.enum(['TRUST_FOLDER', 'TRUST_PARENT', 'DO_NOT_TRUST']));

const MODES = new Map([
  ['auto_edit', 'autoEdit'],
  ['plan', 'plan'],
]);

const ACCOUNTS = new Map([
  ['oauth-personal', 'Google account'],
  ['gemini-api-key', 'API key'],
  ['vertex-ai', 'Vertex AI'],
]);

/** The user's allow rules outrank Gemini CLI's own ban on commands in a plan, and only an admin policy outranks those. */
const PLAN_POLICY = `[[rule]]
toolName = "run_shell_command"
modes = ["plan"]
decision = "deny"
priority = 999
`;

const SYSTEM_FOLDERS = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli'];

/** The flag would take the place of admin policies that any settings name, so it is then left out. */
async function policyArguments(machine: Machine, home: string, denied: readonly string[]): Promise<string[]> {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: system, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults } = machine.env;
  const folders = [
    home,
    `${machine.folder}/.gemini`,
    ...SYSTEM_FOLDERS,
    ...(system ? [system.replace(/\/[^/]*$/, '')] : []),
  ];
  const files = [
    system,
    defaults,
    ...folders.flatMap((each) => [`${each}/settings.json`, `${each}/system-defaults.json`]),
  ];
  const texts = await Promise.all(files.flatMap((file) => (file ? machine.readText(file) : [])));
  if (!machine.keepFile || texts.some((text) => text?.includes('adminPolicyPaths'))) return [];
  // Chats share the folder of kept files, so each policy has a name of its own.
  const checksum = Array.from(denied.join()).reduce(
    (sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 9_999_999_999_971,
    0,
  );
  return [
    '--admin-policy',
    await machine.keepFile(`gemini-${checksum}.toml`, PLAN_POLICY + policyDenying(denied)),
  ];
}

async function readPolicies(machine: Machine, folders: readonly string[]): Promise<string[]> {
  const texts = folders.map(async (folder) => {
    const names = (await machine.list(`${folder}/policies`)).filter((name) => name.endsWith('.toml'));
    return Promise.all(
      names.map(async (name) => (await machine.readText(`${folder}/policies/${name}`)) ?? ''),
    );
  });
  return (await Promise.all(texts)).flat();
}

/** Accept edits answers Gemini CLI's default mode, which shows neither why it asks nor the rules for `autoEdit`. */
const guardsEdits = (policy: string): boolean =>
  policy
    .split('[[rule]]')
    .some(
      (rule) =>
        /["'](?:write_file|replace|\*)["']/.test(rule) &&
        (/["']ask_user["']/.test(rule) || (rule.includes('autoEdit') && /["']deny["']/.test(rule))),
    );

async function readHookedTools(
  machine: Machine,
  user: string | null,
  extensions: readonly string[],
  isTrusted: boolean,
): Promise<string[]> {
  const readFirst = async (paths: readonly string[]): Promise<string | null> =>
    (await Promise.all(paths.map((path) => machine.readText(path)))).find(Boolean) ?? null;
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: system, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults } = machine.env;
  const systemFiles = system ? [system] : SYSTEM_FOLDERS.map((each) => `${each}/settings.json`);
  return hookedTools(
    {
      user,
      project: isTrusted ? await machine.readText(`${machine.folder}/.gemini/settings.json`) : null,
      system: await readFirst(systemFiles),
      defaults: await readFirst(
        defaults ? [defaults] : systemFiles.map((file) => file.replace(/[^/]*$/, 'system-defaults.json')),
      ),
    },
    await Promise.all(extensions.map((each) => machine.readText(`${each}/hooks/hooks.json`))),
  );
}

/** Case is ignored, as on macOS. Elsewhere that can only leave the decision to Gemini CLI. */
const isInside = (path: string, folder: string): boolean =>
  `${path}/`.toLowerCase().startsWith(folder.replace(/\/*$/, '/').toLowerCase());

/** The setting by which Gemini CLI distrusts the folder, if there is one. Its longest rule wins. */
async function distrustOf(machine: Machine, home: string, usesRules: boolean): Promise<string | null> {
  const { env } = machine;
  if (env.GEMINI_RESTRICTED_MODE === 'true') return 'GEMINI_RESTRICTED_MODE';
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return 'GEMINI_CLI_TRUST_WORKSPACE';
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || !usesRules) return null;

  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || `${home}/trustedFolders.json`;
  const rules = TrustRules.safeParse(parseJSONWithComments((await machine.readText(file)) ?? '{}')).data;
  if (!rules)
    throw new AgentError({
      kind: 'configuration',
      message: `Gemini CLI’s list of trusted folders has a mistake: ${file}`,
    });
  const folder = await machine.realPath(machine.folder);
  for (const [path, level] of Object.entries(rules).toSorted(([a], [b]) => b.length - a.length)) {
    const covered = level === 'TRUST_PARENT' ? path.replace(/[^/]+\/*$/, '') : path;
    if (isInside(folder, await machine.realPath(covered))) return level === 'DO_NOT_TRUST' ? file : null;
  }
  return null;
}

/** Only the user's own file gives the default mode, since a project's must not loosen it. */
export async function inspectGemini(machine: Machine, use: 'chat' | 'terminal'): Promise<Adjustment> {
  const home = `${machine.env.GEMINI_CLI_HOME || machine.home}/.gemini`;
  const settings = await machine.readText(`${home}/settings.json`);
  const { general, security } = Settings.parse(parseJSONWithComments(settings ?? '{}'));
  const distrust = await distrustOf(machine, home, security?.folderTrust?.enabled !== false);
  const [defaultMode, account] = [
    MODES.get(general?.defaultApprovalMode ?? ''),
    ACCOUNTS.get(security?.auth?.selectedType ?? ''),
  ];
  const extensions = await extensionFolders(machine, home);
  const ownPolicies = await readPolicies(machine, [home, `${machine.folder}/.gemini`, ...extensions]);
  const systemPolicies = await readPolicies(machine, SYSTEM_FOLDERS);
  const hasEditRules = [...ownPolicies, ...systemPolicies].some(guardsEdits);
  const hooked = use === 'chat' ? await readHookedTools(machine, settings, extensions, !distrust) : [];
  const policy = await policyArguments(machine, home, hooked);
  // Gemini CLI ignores `--admin-policy` when the system has policies.
  if (hooked.length > 0 && (policy.length === 0 || systemPolicies.length > 0))
    throw new AgentError({
      kind: 'configuration',
      message:
        'Gemini CLI does not run your BeforeTool hooks in a chat, and its admin policies keep Parley from turning off the tools they cover. Run Gemini CLI in a terminal, where the hooks do run.',
    });
  const problems = [
    ...(distrust
      ? [
          `Gemini CLI does not trust this folder, because of ${distrust}. It ignores the folder’s settings, starts no MCP servers and cannot accept edits by itself.`,
        ]
      : []),
    ...(hooked.length > 0 ? [hooksProblem(hooked)] : []),
  ];
  const findings = {
    realFolder: await machine.realPath(machine.folder),
    ...(defaultMode && { defaultMode }),
    ...(account && { account }),
    ...((distrust || hasEditRules) && { refusedModes: ['autoEdit'] }),
    ...(problems.length > 0 && { problems }),
  } satisfies Findings;
  // Parley has asked about the folder already, which is enough unless the user has told Gemini CLI otherwise.
  const trust = distrust ? [] : ['--skip-trust'];
  return { args: [...trust, ...policy], findings };
}
