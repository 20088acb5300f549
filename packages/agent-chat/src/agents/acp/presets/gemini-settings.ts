import { z } from 'zod';
import { AgentError } from '../../../session/agent-error.ts';
import { isWithin } from '../../../tools/paths.ts';
import type { Adjustment, Machine } from '../../agent-definition.ts';
import { optional } from '../../common/lenient.ts';
import type { Findings } from '../findings.ts';
import { extensionFolders } from './gemini-extensions.ts';
import { readSettingsFiles, SYSTEM_FOLDERS } from './gemini-files.ts';
import { hookedTools, hooksProblem } from './gemini-hooks.ts';
import { guardsEdits, namedPolicies, policyArguments, readPolicies } from './gemini-policies.ts';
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

/** Case is ignored, as on macOS. Elsewhere that can only leave the decision to Gemini CLI. */
const covers = (folder: string, path: string): boolean => isWithin(folder.toLowerCase(), path.toLowerCase());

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
    if (covers(await machine.realPath(covered), folder)) return level === 'DO_NOT_TRUST' ? file : null;
  }
  return null;
}

/** Only the user's own file gives the default mode, since a project's must not loosen it. */
export async function inspectGemini(machine: Machine, use: 'chat' | 'terminal'): Promise<Adjustment> {
  const home = `${machine.env.GEMINI_CLI_HOME || machine.home}/.gemini`;
  const settings = await readSettingsFiles(machine, home);
  const { general, security } = Settings.parse(parseJSONWithComments(settings.user ?? '{}'));
  const distrust = await distrustOf(machine, home, security?.folderTrust?.enabled !== false);
  const defaultMode = MODES.get(general?.defaultApprovalMode ?? '');
  const account = ACCOUNTS.get(security?.auth?.selectedType ?? '');
  const extensions = await extensionFolders(machine, home);

  const named = namedPolicies(machine, settings);
  const ownPolicies = await readPolicies(machine, [
    ...[home, `${machine.folder}/.gemini`, ...extensions].map((folder) => `${folder}/policies`),
    ...named.paths,
  ]);
  const systemPolicies = await readPolicies(
    machine,
    SYSTEM_FOLDERS.map((folder) => `${folder}/policies`),
  );
  const hasEditRules = [...ownPolicies, ...systemPolicies].some(guardsEdits);

  const extensionHooks = await Promise.all(
    extensions.map((each) => machine.readText(`${each}/hooks/hooks.json`)),
  );
  const hooked =
    use === 'chat' ? hookedTools(distrust ? { ...settings, project: null } : settings, extensionHooks) : [];
  const policy = named.canAddAdminPolicy ? await policyArguments(machine, hooked) : [];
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
