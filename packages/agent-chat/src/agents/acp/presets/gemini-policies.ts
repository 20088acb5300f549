import { z } from 'zod';
import type { Machine } from '../../agent-definition.ts';
import { valuesOfOption } from '../../common/arguments.ts';
import type { SettingsTexts } from './gemini-files.ts';
import { parseJSONWithComments } from './json-with-comments.ts';

/** Gemini CLI only warns about a lone path or a faulty entry, and loads what it can. */
const pathList = z
  .unknown()
  .optional()
  .transform((value) => [value].flat().filter((path) => typeof path === 'string'));
const PolicyPaths = z
  .object({ policyPaths: pathList, adminPolicyPaths: pathList })
  .catch({ policyPaths: [], adminPolicyPaths: [] });

/** The user's allow rules outrank Gemini CLI's own ban on commands in a plan, and only an admin policy outranks those. */
const PLAN_POLICY = `[[rule]]
toolName = "run_shell_command"
modes = ["plan"]
decision = "deny"
priority = 999
`;

const denyRule = (tool: string): string =>
  `\n[[rule]]\ntoolName = "${tool}"\ndecision = "deny"\npriority = 999\n`;

/** Gemini CLI expands `$NAME`, `${NAME}` and `${NAME:-default}` in its settings. */
const expandVariables = (text: string, env: Machine['env']): string =>
  text.replace(
    /\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}/g,
    (whole, bare?: string, braced?: string, fallback?: string) =>
      env[bare ?? braced ?? ''] || (fallback ?? whole),
  );

interface NamedPolicies {
  readonly paths: readonly string[];
  /** `--admin-policy` flags add up, but any such flag replaces the admin policies that settings name. */
  readonly canAddAdminPolicy: boolean;
}

/** The files and folders of policies that the user's settings and arguments name. */
export function namedPolicies({ args, env, home, folder }: Machine, settings: SettingsTexts): NamedPolicies {
  const inSettings = (key: keyof z.infer<typeof PolicyPaths>): string[] =>
    Object.values(settings)
      .flatMap((text) => PolicyPaths.parse(parseJSONWithComments(text ?? '{}'))[key])
      .map((path) => expandVariables(path, env));
  const inArguments = (option: string): string[] =>
    valuesOfOption(option, args).flatMap((list) => list.split(','));
  const absolute = (path: string): string => {
    const expanded = path.trim().replace(/^~(?=\/|$)/, () => home);
    return expanded.startsWith('/') ? expanded : `${folder}/${expanded}`;
  };
  const adminSettings = inSettings('adminPolicyPaths');
  const adminArguments = inArguments('--admin-policy');
  return {
    paths: [
      ...inSettings('policyPaths'),
      ...inArguments('--policy'),
      ...adminSettings,
      ...adminArguments,
    ].map(absolute),
    canAddAdminPolicy: adminSettings.length === 0 || adminArguments.length > 0,
  };
}

/** Each path is a policy file, or a folder of them. */
export async function readPolicies(machine: Machine, paths: readonly string[]): Promise<string[]> {
  const files = await Promise.all(
    paths.map(async (path) => [path, ...(await machine.list(path)).map((name) => `${path}/${name}`)]),
  );
  const policies = files.flat().filter((file) => file.endsWith('.toml'));
  return Promise.all(policies.map(async (file) => (await machine.readText(file)) ?? ''));
}

/** Accept edits answers Gemini CLI's default mode, which shows neither why it asks nor the rules for `autoEdit`. */
export const guardsEdits = (policy: string): boolean =>
  policy
    .split('[[rule]]')
    .some(
      (rule) =>
        /["'](?:write_file|replace|\*)["']/.test(rule) &&
        (/["']ask_user["']/.test(rule) || (rule.includes('autoEdit') && /["']deny["']/.test(rule))),
    );

/** Gives Gemini CLI Parley's own policy: no commands in a plan, and none of the `denied` tools. */
export async function policyArguments(machine: Machine, denied: readonly string[]): Promise<string[]> {
  if (!machine.keepFile) return [];
  // Chats share the folder of kept files, so each policy has a name of its own.
  const checksum = Array.from(denied.join()).reduce(
    (sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 9_999_999_999_971,
    0,
  );
  const policy = PLAN_POLICY + denied.map(denyRule).join('');
  return ['--admin-policy', await machine.keepFile(`gemini-${checksum}.toml`, policy)];
}
