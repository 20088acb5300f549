import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { setImmediate as nextLoop, setTimeout as sleep } from 'node:timers/promises';
import { guard } from './guardian.ts';
import { ProcessFamily, sendSignal } from './process-family.ts';

export interface ChildOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string;
  /** Ends the child and all that it has started. For a deadline, use `AbortSignal.timeout`. */
  readonly signal?: AbortSignal | undefined;
  /** More output than this, on either stream, ends the child. */
  readonly maxBytes?: number;
  /** What the child leaves in the background when it exits by itself may outlive Parley. A daemon always may. */
  readonly sparesBackgroundJobs?: boolean;
}

export interface ChildResult {
  /** Null if a signal from elsewhere ended it. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;
/** A background job may hold the child's pipes open for ever, so they are read only this long after the exit. */
const DRAIN_MS = 50;

/** For each child that is running or has left a background job, the way to end it. */
const living = new Set<(reason: unknown) => Promise<void>>();
const quitting = new AbortController();

export const refuseIfQuitting = (): void => quitting.signal.throwIfAborted();

/** Ends every child of `runChild`. No process can be started afterwards. */
export async function endChildren(): Promise<void> {
  quitting.abort(new Error('Parley is quitting.'));
  await Promise.all(Array.from(living, (end) => end(quitting.signal.reason)));
}

/**
 * Runs a program to its end, as a child that cannot outlive Parley. Rejects if it cannot start, or with
 * the reason for ending it early, once it and its descendants have gone.
 */
export async function runChild(
  executable: string,
  args: readonly string[],
  { cwd, env, input, signal, maxBytes = DEFAULT_MAX_BYTES, sparesBackgroundJobs }: ChildOptions,
): Promise<ChildResult> {
  refuseIfQuitting();
  signal?.throwIfAborted();
  // In a session of its own it has no controlling terminal, and its pid names the group of all that it starts.
  const child = spawn(executable, args, { cwd, env, detached: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  guard(child, [`-${pid}`]);

  let ownsGroup = true;
  const family = new ProcessFamily(({ groupID }) => ownsGroup && groupID === pid);
  // Not `Promise.withResolvers`: `npm start` runs this on Node 20.
  let markEnded = (): void => {};
  const ended = new Promise<void>((resolve) => (markEnded = resolve));
  let ending: { reason: unknown; done: Promise<void> } | undefined;
  // With no list of processes, the group can still be reached.
  const killGroup = (): boolean => ownsGroup && sendSignal(-pid, 'SIGKILL');
  function end(reason: unknown): Promise<void> {
    ending ??= {
      reason,
      done: family.end().catch(killGroup).then(markEnded),
    };
    return ending.done;
  }
  const abort = (): void => void end(signal?.reason);
  living.add(end);
  signal?.addEventListener('abort', abort);

  const overflow = (): void => void end(new Error(`${executable} wrote more than ${maxBytes} bytes.`));
  const takeStdout = collect(child.stdout, maxBytes, overflow);
  const takeStderr = collect(child.stderr, maxBytes, overflow);
  // It may exit before it has read its input.
  child.stdin.on('error', () => {}).end(input);

  const closed = new Promise((resolve) => child.once('close', resolve));
  const drained = new Promise((resolve) => child.once('exit', resolve))
    .then(() => sleep(DRAIN_MS))
    // A timer can fire before waiting output has been read.
    .then(() => nextLoop());
  await Promise.race([closed, drained, ended]);
  signal?.removeEventListener('abort', abort);

  const keepsJobs = !ending && !sparesBackgroundJobs && sendSignal(-pid, 0);
  if (keepsJobs) await family.note().catch(() => {});
  await ending?.done;
  // Once the group is empty its number can be reused, so from here on only noted processes count.
  ownsGroup = false;
  guard(child, []);
  if (!keepsJobs) living.delete(end);

  const result = { exitCode: child.exitCode, stdout: takeStdout(), stderr: takeStderr() };
  if (ending) throw ending.reason;
  return result;
}

/** Returns a function that gives the text so far. Later output is discarded: closing the pipe would kill its writer. */
function collect(stream: Readable, maxBytes: number, overflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  function keep(chunk: Buffer): void {
    bytes += chunk.length;
    if (bytes > maxBytes) overflow();
    else chunks.push(chunk);
  }
  stream.on('data', keep).on('error', () => {});
  return () => {
    stream.off('data', keep);
    if (!stream.destroyed) (stream as Socket).unref();
    return Buffer.concat(chunks.splice(0)).toString();
  };
}
