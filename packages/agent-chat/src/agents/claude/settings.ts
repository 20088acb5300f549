import { z } from 'zod';
import { optional } from '../common/lenient.ts';
import { type Findings, RestrictingRules } from './inspect.ts';
import { isOfferedMode } from './profile.ts';

const Values = z
  .object({
    model: optional(z.string()),
    env: optional(z.object({ ANTHROPIC_MODEL: optional(z.string()) })),
    permissions: optional(RestrictingRules.extend({ defaultMode: optional(z.string()) })),
    plansDirectory: optional(z.string()),
    sandbox: optional(z.object({ allowUnsandboxedCommands: optional(z.boolean()) })),
  })
  .catch({});

/** The answer to `get_settings`. It also holds the user's variables, which are left unread. */
export const Settings = z
  .object({
    effective: Values,
    /** In rising order of priority. */
    sources: z.array(z.object({ source: z.string(), settings: Values })).catch([]),
    errors: z
      .array(z.object({ file: optional(z.string()), path: optional(z.string()), message: z.string() }))
      .catch([]),
    applied: z.object({ model: optional(z.string()), effort: optional(z.string()) }).catch({}),
  })
  .catch({ effective: {}, sources: [], errors: [], applied: {} });
export type Settings = z.infer<typeof Settings>;

const PROJECT_SOURCES = new Set(['projectSettings', 'localSettings']);

const offered = (mode: string | undefined): string => (isOfferedMode(mode) ? mode : 'default');
const strictness = (mode: string): number => (mode === 'acceptEdits' ? 0 : mode === 'default' ? 1 : 2);

/** The user's own default mode, or the project's where that is stricter. */
export function defaultMode({ sources, effective }: Settings, findings: Findings): string {
  if (findings.mode) return offered(findings.mode);
  const own = offered(
    sources
      .flatMap(({ source, settings }) =>
        PROJECT_SOURCES.has(source) ? [] : (settings.permissions?.defaultMode ?? []),
      )
      .at(-1),
  );
  const withProject = offered(effective.permissions?.defaultMode);
  return strictness(withProject) > strictness(own) ? withProject : own;
}

/** The model that the user's own setup names. To the CLI, `default` means the one that it ships with. */
export const defaultModel = ({ effective }: Settings, { model, variableModel }: Findings): string =>
  model ?? (effective.env?.ANTHROPIC_MODEL || variableModel || effective.model || 'default');

/** One sentence for each file that the CLI skipped. */
export function skippedFiles({ errors }: Settings): string[] {
  return [...Map.groupBy(errors, ({ file }) => file ?? 'a settings file')].map(([file, mistakes]) => {
    const causes = mistakes.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join('; ');
    return `Claude Code skipped ${file} (${causes}), so its deny rules and hooks do not apply.`;
  });
}

/** One sentence for each file that has a deny or ask rule which the CLI has not taken. */
export function skippedRules({ sources }: Settings, writtenRules: Findings['writtenRules']): string[] {
  return writtenRules.flatMap(({ source, file, rules }) => {
    const loaded = sources.find((each) => each.source === source);
    const { deny = [], ask = [] } = loaded?.settings.permissions ?? {};
    const taken = new Set([...deny, ...ask]);
    // Counted, since the CLI may spell a rule that it takes in its own way.
    if (!loaded || taken.size >= new Set(rules).size) return [];
    const missing = rules.filter((rule) => !taken.has(rule)).map((rule) => `“${rule}”`);
    return `Claude Code skipped the rule ${missing.join(', ')} in ${file}, which has a mistake, so it does not apply.`;
  });
}
