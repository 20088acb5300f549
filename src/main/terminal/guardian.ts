import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Keeps the last line that it was sent until its pipe closes, and then ends all that the line lists:
 * each "-group", and each "pid/start time" that still has that start time.
 */
const SCRIPT = `while read -r line; do noted=$line; done
for signal in TERM KILL; do
  left=
  for entry in $noted; do
    case $entry in
      */*) [ "$(/bin/ps -o lstart= -p "\${entry%/*}" | /usr/bin/tr -d ' ')" = "\${entry#*/}" ] || continue
    esac
    kill -s $signal -- "\${entry%/*}" && left="$left $entry"
  done
  noted=$left
  [ -n "$noted" ] && [ $signal = TERM ] && /bin/sleep 1
done`;

const lists = new Map<object, readonly string[]>();
let guardian: ChildProcess | undefined;

/** Has processes ended even if Parley is killed. A hang-up reaches an agent, but not a command that it has detached. */
export function guard(owner: object, entries: readonly string[]): void {
  if (entries.length > 0) {
    lists.set(owner, entries);
    guardian ??= startGuardian();
  } else if (!lists.delete(owner)) return;
  guardian?.stdin?.write(`${[...lists.values()].flat().join(' ')}\n`);
}

/** Resolves when the guardian has ended whatever is still listed, and has gone itself. */
export async function dismissGuardian(): Promise<void> {
  const leaving = guardian;
  if (!leaving) return;
  leaving.ref();
  leaving.stdin?.end();
  await new Promise((resolve) => leaving.once('close', resolve));
}

/** One serves for Parley's whole life, so that guarding a short command costs only two writes. */
function startGuardian(): ChildProcess {
  const started = spawn('/bin/sh', ['-c', SCRIPT], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { LC_ALL: 'C' },
    cwd: '/',
  });
  // If it fails or is killed, the next process to be guarded starts another.
  started.on('error', () => {}).on('close', () => (guardian = undefined));
  started.unref();
  (started.stdin as Socket | null)?.on('error', () => {}).unref();
  return started;
}
