import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const IMPORT = /(?:from |import\(?) ?'((?:@[\w-]+\/)?[\w-]+)(?:\/[^']*)?'/g;
/** Electron ships its own notices. */
const NOT_BUNDLED = new Set(['electron', '@parley/agent-chat']);

/** The licence of each package that the app's source imports, and of all that those depend on. */
export function thirdPartyNotices(): string {
  const sources = ['src', 'packages/agent-chat/src'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
      .map((path) => readFileSync(join(folder, path), 'utf8')),
  );
  const imported = new Set(
    sources.flatMap((source) => Array.from(source.matchAll(IMPORT), ([, name = '']) => name)),
  );
  const query = [...imported]
    .filter((name) => !NOT_BUNDLED.has(name))
    .map((name) => `[name="${name}"], [name="${name}"] *`)
    .join(', ');
  const packages = JSON.parse(
    execFileSync('npm', ['query', query], { encoding: 'utf8', maxBuffer: Infinity }),
  ) as { name: string; version: string; license?: string; path: string }[];

  return packages
    .filter(({ name }) => !name.startsWith('@types/'))
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map(({ name, version, license = 'see below', path }) => {
      const texts = readdirSync(path)
        .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
        .map((file) => readFileSync(join(path, file), 'utf8').trim());
      return [`${name} ${version} (${license})`, ...texts].join('\n\n');
    })
    .join(`\n\n${'-'.repeat(80)}\n\n`);
}
