import { existsSync } from 'node:fs';
import type { Environment } from '../agents/environment.ts';
import { runChild } from '../terminal/run-child.ts';
import { refuseMacStub } from './mac-stub.ts';

interface GitOptions {
  readonly input?: string;
  readonly env?: Environment;
  /** For what the user has asked for by name, such as a commit. Nothing else runs their hooks. */
  readonly runsHooks?: boolean;
  /** Exit code 1 is an answer, and no failure. */
  readonly mayFind?: boolean;
  /** Ends the command, and all that it has started. The call rejects with the signal's reason once they have gone. */
  readonly signal?: AbortSignal | undefined;
}

export type Git = (args: readonly string[], options?: GitOptions) => Promise<string>;

/** Any of these in the user's environment would point git at another repository. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|\w+_PATHSPECS)$/;
const WITHOUT_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

/** The user's own git, in one folder. It never refreshes their index on the side, and never prompts. */
export function gitIn(cwd: string, userEnv: Environment, ownEnv: Environment = {}): Git {
  const inherited = Object.fromEntries(Object.entries(userEnv).filter(([name]) => !REDIRECTING.test(name)));
  return async (args, { input, env, runsHooks, mayFind, signal } = {}) => {
    if (process.platform === 'darwin') await refuseMacStub(inherited);
    const { exitCode, stdout, stderr } = await runChild(
      'git',
      [...(runsHooks ? [] : WITHOUT_HOOKS), ...args],
      {
        cwd,
        env: { ...inherited, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...ownEnv, ...env },
        input,
        signal,
        maxBytes: Infinity,
        // A hook may start work that is meant to go on, as it would from a terminal.
        sparesBackgroundJobs: true,
      },
    ).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException | null)?.code !== 'ENOENT') throw error;
      throw new Error(
        existsSync(cwd)
          ? 'git is not installed: there is no “git” on your PATH.'
          : `The folder ${cwd} no longer exists.`,
      );
    });
    if (exitCode === 0 || (mayFind && exitCode === 1)) return stdout;
    const ending = exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
    throw new Error(
      (
        stderr.trim() ||
        stdout.trim() ||
        `git ${args.find((word) => /^[a-z-]+$/.test(word) && word[0] !== '-')} ${ending}, and gave no reason.`
      ).slice(-2000),
    );
  };
}

export const splitPaths = (output: string): string[] => output.split('\0').filter(Boolean);
export const joinPaths = (paths: Iterable<string>): string =>
  Array.from(paths, (path) => `${path}\0`).join('');

/** A path that git takes as it is, whatever wildcards or leading colon it has. */
export const literalPath = (path: string): string => `:(top,literal)${path}`;

export const SUBMODULE_MODE = '160000';
