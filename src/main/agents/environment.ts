import { homedir, userInfo } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { runChild } from '../terminal/run-child.ts';

export type Environment = Readonly<Record<string, string>>;
type LooseEnvironment = Readonly<Record<string, string | undefined>>;

/** A terminal sets the locale, and an app that Finder starts has none. */
const LANG = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const LOGIN_SHELL_TIMEOUT_MS = 10_000;
/** For a user whose own shell does not understand the command. */
const FALLBACK_SHELLS = ['/bin/zsh', '/bin/bash'];
/** Separates the variables from whatever the profile prints. */
const MARK = 'PARLEY_ENVIRONMENT_FOLLOWS';
/** Keeps Oh My Zsh from asking about updates and from starting tmux. */
const QUIET = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTARTED: 'true', ZSH_TMUX_AUTOSTART: 'false' };

/** Set by Electron, by npm or by the shell that was asked, and meaningless or harmful to an agent's commands. */
const DISTURBING =
  /^(ELECTRON_.*|CHROME_DESKTOP|npm_.*|INIT_CWD|NODE_CHANNEL_FD|SHLVL|_|OLDPWD|PWD|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/**
 * An app started from Finder has not read the user's profile, where nvm and Homebrew set up PATH.
 * Empty if no shell answers in time.
 */
export async function readLoginEnvironment(): Promise<Environment> {
  const options = {
    cwd: homedir(),
    env: { ...process.env, ...QUIET },
    signal: AbortSignal.timeout(LOGIN_SHELL_TIMEOUT_MS),
  };
  for (const shell of new Set([ownShell() || '/bin/sh', ...FALLBACK_SHELLS])) {
    const result = await runChild(shell, ['-ilc', `echo ${MARK}; /usr/bin/env -0`], options).catch(
      () => null,
    );
    const listing = result?.stdout.split(`${MARK}\n`)[1] ?? '';
    // Each variable ends in a NUL. What follows the last is the shell's output at logout.
    const variables = listing.split('\0').slice(0, -1);
    if (variables.length > 0)
      return Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2))) as Environment;
  }
  return {};
}

function ownShell(): string | null | undefined {
  try {
    return userInfo().shell;
  } catch {
    // The user has no entry in the system's user database.
    return process.env.SHELL;
  }
}

/** The login shell's environment, overlaid by Parley's own, less what would disturb an agent. */
export function agentEnvironment(
  login: LooseEnvironment,
  own: LooseEnvironment,
  disturbing: readonly string[],
): Environment {
  const folders = ({ PATH = '' }: LooseEnvironment): string[] => PATH.split(delimiter).filter(Boolean);
  const loginPath = folders(login);
  const PATH = [...folders(own).filter((folder) => !loginPath.includes(folder)), ...loginPath].join(
    delimiter,
  );
  // launchd gives every app its own SSH agent, which must not displace one that the user's profile names.
  const SSH_AUTH_SOCK = own.SSH_AUTH_SOCK?.includes('com.apple.launchd.')
    ? (login.SSH_AUTH_SOCK ?? own.SSH_AUTH_SOCK)
    : (own.SSH_AUTH_SOCK ?? login.SSH_AUTH_SOCK);
  const kept = Object.entries<string | undefined>({ LANG, ...login, ...own, PATH, SSH_AUTH_SOCK }).flatMap(
    ([name, value]) =>
      value === undefined || DISTURBING.test(name) || disturbing.includes(name)
        ? []
        : [[name, value] as const],
  );
  return Object.fromEntries(kept);
}

/** Relative entries are left out: they would let a project supply its own agent. */
export const searchPath = ({ PATH = '' }: Environment): string[] =>
  PATH.split(delimiter).filter((folder) => isAbsolute(folder));

export const shellOf = ({ SHELL }: Environment): string => SHELL || '/bin/sh';
