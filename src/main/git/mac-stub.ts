import { join } from 'node:path';
import { type Environment, searchPath } from '../agents/environment.ts';
import { firstExecutable } from '../agents/installation.ts';
import { runChild } from '../terminal/run-child.ts';

let hasDeveloperTools: Promise<boolean> | undefined;

/** Without Apple's developer tools, /usr/bin/git is a stub that opens a dialog to install them. */
export async function refuseMacStub(env: Environment): Promise<void> {
  hasDeveloperTools ??= runChild('/usr/bin/xcode-select', ['-p'], { cwd: '/', env }).then(
    ({ exitCode }) => exitCode === 0,
    // No answer is no reason to go without git.
    () => true,
  );
  if (await hasDeveloperTools) return;
  if ((await firstExecutable(searchPath(env).map((folder) => join(folder, 'git')))) === '/usr/bin/git')
    throw new Error('git is not installed. Run “xcode-select --install”, then restart Parley.');
}
