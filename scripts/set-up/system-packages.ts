import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isHeadless, isRoot } from '../display.ts';

/** Debian's names for what Electron links against. Newer releases add a `t64` suffix to some. */
const LIBRARY_PACKAGES = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so.2': 'libasound2',
  'libgbm.so.1': 'libgbm1',
};

const succeeds = (command: string, ...args: string[]): boolean => spawnSync(command, args).status === 0;

function missingPackages(): string[] {
  const libraries = spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).stdout ?? '';
  const files = {
    '/bin/ps': 'procps',
    '/usr/bin/git': 'git',
    '/usr/bin/openssl': 'openssl',
    ...(isHeadless && {
      '/usr/bin/xvfb-run': 'xvfb',
      '/usr/bin/xauth': 'xauth',
      '/usr/share/fonts/truetype': 'fonts-dejavu-core',
    }),
  };
  return [
    ...Object.entries(LIBRARY_PACKAGES).filter(([library]) => !libraries.includes(library)),
    ...Object.entries(files).filter(([path]) => !existsSync(path)),
  ].map(([, name]) => name);
}

const currentName = (name: string): string =>
  succeeds('apt-cache', 'show', `${name}t64`) ? `${name}t64` : name;

export function installSystemPackages(): void {
  const missing = process.platform === 'linux' ? missingPackages() : [];
  if (missing.length === 0) return;
  if (!succeeds('apt-get', '--version')) {
    throw new Error(`Install your distribution's equivalent of these Debian packages: ${missing.join(' ')}`);
  }
  if (!isRoot) {
    const names = missing.map(currentName).join(' ');
    throw new Error(
      `System packages are missing. Run:\n\n  sudo apt-get update && sudo apt-get install -y ${names}\n`,
    );
  }
  console.log(`Installing system packages: ${missing.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  execFileSync('apt-get', ['update', '-qq'], { stdio: 'inherit', env });
  execFileSync('apt-get', ['install', '-y', '-qq', ...missing.map(currentName)], { stdio: 'inherit', env });
}
