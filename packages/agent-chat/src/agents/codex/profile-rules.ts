// The file rules of a permission profile in the user's config.

import type { UnlistedConfig } from './wire/settings.ts';

type Profiles = ReturnType<typeof UnlistedConfig.parse>['permissions'];
/** Each key is a path or a name such as ":root". Its value is an access, or more rules for paths below it. */
export type Rules = Record<string, unknown>;

/** With those of the profiles that it extends. */
export function rulesOf(id: string | null, profiles: Profiles): Rules {
  const { [id ?? '']: profile, ...others } = profiles ?? {};
  if (!profile) return { ':root': 'read' };
  return { ...(profile.extends && rulesOf(profile.extends, others)), ...profile.filesystem };
}

export const withoutWrites = (rules: Rules): Rules =>
  JSON.parse(JSON.stringify(rules), (_, value: unknown) =>
    value === 'write' ? 'read' : (value ?? undefined),
  ) as Rules;

function flattened(rules: Rules, folder: string, base = ''): [pattern: string, access: string][] {
  return Object.entries(rules).flatMap(([key, value]): [string, string][] => {
    const pattern = /^:(project|workspace)_roots$/.test(key)
      ? folder
      : base && key === '.'
        ? base
        : base
          ? `${base}/${key}`
          : key;
    if (typeof value === 'string') return [[pattern.replace(/^~/, '**').replace(/\/$/, ''), value]];
    return value && typeof value === 'object' ? flattened(value as Rules, folder, pattern) : [];
  });
}

function covers(pattern: string, path: string): boolean {
  const source = pattern.replaceAll(/\*\*\/|\*\*|\*|[^\w/]/g, (part) =>
    part === '**/' ? '(?:.*/)?' : part === '**' ? '.*' : part === '*' ? '[^/]*' : `\\${part}`,
  );
  return new RegExp(`^${source}(?:/|$)`).test(path);
}

/** Whether a rule takes this path out of a writable folder. The longest rule decides, though a deny always does. */
export function forbidsWriting(rules: Rules, folder: string, path: string): boolean {
  const matching = flattened(rules, folder)
    .filter(([pattern]) => pattern !== '' && covers(pattern, path))
    .sort(([a], [b]) => b.length - a.length);
  return matching.some(([, access], index) =>
    index === 0 ? access !== 'write' : access !== 'write' && access !== 'read',
  );
}
