import { type ChildProcess, spawn } from 'node:child_process';

/**
 * Keeps the last line that it was sent, a list of "pid/start time", until its pipe closes. If Parley
 * died with that list not empty, it ends those processes that still have the same start time.
 */
const SCRIPT = `while read -r line; do noted=$line; done
for signal in TERM KILL; do
  for entry in $noted; do
    started=$(/bin/ps -o lstart= -p "\${entry%/*}" | /usr/bin/tr -d ' ')
    [ "$started" = "\${entry#*/}" ] && kill -s $signal "\${entry%/*}"
  done
  [ -z "$noted" ] || /bin/sleep 1
done`;

const lists = new Map<object, readonly string[]>();
let guardian: ChildProcess | undefined;

/** Has processes ended even if Parley is killed. A hang-up reaches an agent, but not a command that it has detached. */
export function guard(owner: object, identities: readonly string[]): void {
  if (identities.length > 0) lists.set(owner, identities);
  else if (!lists.delete(owner)) return;

  if (!guardian) {
    guardian = spawn('/bin/sh', ['-c', SCRIPT], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { LC_ALL: 'C' },
      cwd: '/',
    });
    // Without a guardian there is still the clean-up at the next launch.
    guardian.on('error', () => {}).stdin?.on('error', () => {});
  }
  guardian.stdin?.write(`${[...lists.values()].flat().join(' ')}\n`);
  if (lists.size > 0) return;
  guardian.stdin?.end();
  guardian = undefined;
}
