import { z } from 'zod';
import { AgentError } from '../../../session/agent-error.ts';
import type { Adjustment, Machine } from '../../agent-definition.ts';
import { optional } from '../../common/lenient.ts';
import type { Findings } from '../findings.ts';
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
async function planPolicyArguments(machine: Machine, home: string): Promise<string[]> {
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
  return ['--admin-policy', await machine.keepFile('gemini-plan.toml', PLAN_POLICY)];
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
export async function inspectGemini(machine: Machine): Promise<Adjustment> {
  const home = `${machine.env.GEMINI_CLI_HOME || machine.home}/.gemini`;
  const { general, security } = Settings.parse(
    parseJSONWithComments((await machine.readText(`${home}/settings.json`)) ?? '{}'),
  );
  const distrust = await distrustOf(machine, home, security?.folderTrust?.enabled !== false);
  const [defaultMode, account] = [
    MODES.get(general?.defaultApprovalMode ?? ''),
    ACCOUNTS.get(security?.auth?.selectedType ?? ''),
  ];
  const findings = {
    ...(defaultMode && { defaultMode }),
    ...(account && { account }),
    ...(distrust && {
      refusedModes: ['autoEdit'],
      problems: [
        `Gemini CLI does not trust this folder, because of ${distrust}. It ignores the folder’s settings, starts no MCP servers and cannot accept edits by itself.`,
      ],
    }),
  } satisfies Findings;
  // Parley has asked about the folder already, which is enough unless the user has told Gemini CLI otherwise.
  const trust = distrust ? [] : ['--skip-trust'];
  return { args: [...trust, ...(await planPolicyArguments(machine, home))], findings };
}
