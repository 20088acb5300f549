import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from './scratch.ts';

/** Runs git in the scratch project, or in `cwd`. */
export const git = (scratch: Scratch, command: string, cwd = scratch.project): string =>
  execFileSync('/bin/sh', ['-ec', `git ${command}`], {
    cwd,
    env: scratch.env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

export function makeRepository(scratch: Scratch, { commits = true, at = scratch.project } = {}): void {
  const config =
    '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n';
  writeFileSync(join(scratch.home, '.gitconfig'), config);
  git(scratch, commits ? 'init -q && git add -A && git commit -qm First' : 'init -q', at);
}

/** Every file's mode and bytes, and every link's target. */
export function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name !== '.git')
      .flatMap((name) => {
        const [path, info] = [join(folder, name), lstatSync(join(folder, name))];
        if (info.isDirectory())
          return Object.entries(filesIn(path)).map(([inner, state]) => [`${name}/${inner}`, state]);
        return [
          [
            name,
            info.isSymbolicLink()
              ? `→ ${readlinkSync(path)}`
              : `${info.mode.toString(8)} ${readFileSync(path, 'latin1')}`,
          ],
        ];
      }),
  );
}

/** All of the user's own state in git, which no checkpoint may change. */
export const gitState = (scratch: Scratch, at = scratch.project): string[] => [
  readFileSync(join(at, '.git/index'), 'latin1'),
  git(
    scratch,
    'for-each-ref refs/heads refs/tags refs/stash && cat .git/HEAD && git stash list && git log --all --oneline',
    at,
  ),
];

/** `filesIn`, and every folder's mode. */
export const treeOf = (folder: string): Record<string, string> => ({
  ...filesIn(folder),
  ...Object.fromEntries(
    execFileSync('find', ['.', '-name', '.git', '-prune', '-o', '-type', 'd', '-print0'], {
      cwd: folder,
      encoding: 'utf8',
    })
      .split('\0')
      .filter(Boolean)
      .map((name) => [`${name}/`, lstatSync(join(folder, name)).mode.toString(8)]),
  ),
});
