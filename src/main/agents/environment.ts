import { delimiter, isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export type Environment = Readonly<Record<string, string>>;
type LooseEnvironment = Readonly<Record<string, string | undefined>>;

/** A terminal sets the locale, and an app that Finder starts has none. */
const LANG = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
const LOGIN_SHELL_TIMEOUT_MS = 10_000;

/** Set by Electron, by npm or by the shell that was asked, and meaningless or harmful to an agent's commands. */
const DISTURBING =
  /^(ELECTRON_.*|CHROME_DESKTOP|npm_.*|INIT_CWD|NODE_CHANNEL_FD|SHLVL|_|OLDPWD|PWD|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/** An app started from Finder has not read the user's profile, where nvm and Homebrew set up PATH. */
export async function readLoginEnvironment(): Promise<LooseEnvironment> {
  const { shellEnv } = await import('shell-env');
  return Promise.race([shellEnv(), sleep(LOGIN_SHELL_TIMEOUT_MS, {}, { ref: false })]);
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
