import { randomUUID } from 'node:crypto';

import { constants } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { TerminalExit, TerminalSession } from '@parley/agent-chat';
import type { IPty } from 'node-pty';
import { guard } from './guardian.ts';
import { ownedBy, OWNER_VARIABLE, ProcessFamily, sendSignal } from './process-family.ts';
import { refuseIfQuitting } from './run-child.ts';
import { StderrFile } from './stderr-file.ts';

export interface Launch {
  readonly executable: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** The program gets the pty as it is, as in any terminal. */
  readonly isInteractive?: boolean;
}

/** Sees the traffic in both directions, without a say in it. */
export interface Tap {
  stdout(bytes: Uint8Array): void;
  stderr?(bytes: Uint8Array): void;
  /** A long write comes in several pieces. */
  stdin(text: string): void;
  close(): void;
}

const READY = 0x06;

/**
 * Makes a pty carry bytes unchanged, in syntax that macOS's bash 3.2 knows.
 * - stderr goes to a file, or warnings would land between the lines of the protocol.
 * - Raw mode stops echo, CRLF, control keys and the cut at 4,095 bytes. Nothing is written until READY says it is on.
 * - Agents refuse a TTY as stdin, so `cat` stands between. `exec` leaves the pid and the exit code to the agent.
 * - `cat` opens the pty anew. Sharing stdout's descriptor, it would fail once the agent made that non-blocking.
 * - `cat` ignores the hang-up, which keeps the pty open until the agent's last output has been read.
 */
const WRAPPER = String.raw`exec 2>>"$1"; shift
/bin/stty raw -echo -iexten; exec 3<>/dev/tty; printf '\006'
exec "$@" < <(trap '' HUP; exec /bin/cat <&3 2>/dev/null) 3<&-`;

const INTERACTIVE_WRAPPER = String.raw`shift; printf '\006'; exec "$@"`;

/** Unread output beyond this pauses the program. */
export const MAX_BUFFERED_BYTES = 4 * 1024 * 1024;
/** A prompt with images can be 60 MB. Main does other work between pieces of this length. */
export const WRITE_CHARACTERS = 1024 * 1024;
const TERMINATE_GRACE_MS = 2000;
/** node-pty discards what is unread 200 ms after an exit, so a paused reader must notice one sooner. */
const PAUSED_EXIT_POLL_MS = 40;

export class PtyTerminal implements TerminalSession {
  readonly rawStdout = new Readable({
    highWaterMark: MAX_BUFFERED_BYTES,
    read: () => this.#resume(),
  });
  readonly exit: Promise<TerminalExit>;

  readonly #launch: Launch;
  readonly #taps: readonly Tap[];
  readonly #ownerID = randomUUID();
  readonly #family = new ProcessFamily(ownedBy(this.#ownerID));
  readonly #stderrPath: string;
  readonly #ready = Promise.withResolvers<void>();
  readonly #exited = Promise.withResolvers<{ exitCode: number; signal?: number | undefined }>();
  readonly #unwritten: string[] = [];
  #stderr: StderrFile | null = null;
  #stderrListener: ((bytes: Uint8Array) => void) | undefined;
  #pty: IPty | null = null;
  #isReady = false;
  #hasExited = false;
  #exitPoll: NodeJS.Timeout | undefined;

  constructor(launch: Launch, runsFolder: string, taps: readonly Tap[] = []) {
    this.#launch = launch;
    this.#taps = taps;
    this.#stderrPath = join(runsFolder, this.#ownerID);
    this.exit = this.#cleanUpAfterExit();
  }

  get pid(): number | undefined {
    return this.#pty?.pid;
  }

  async start(): Promise<void> {
    const { executable, args, cwd, env, isInteractive } = this.#launch;
    const wrapper = isInteractive ? INTERACTIVE_WRAPPER : WRAPPER;
    try {
      // Loaded here to keep a native module out of the app's start-up.
      const { spawn } = await import('node-pty');
      if (this.#hasExited) return;
      refuseIfQuitting();
      this.#stderr = new StderrFile(this.#stderrPath, (bytes) => {
        for (const tap of this.#taps) tap.stderr?.(bytes);
        this.#stderrListener?.(bytes);
      });
      // `-p` keeps the user's BASH_ENV and exported functions out of the wrapper.
      this.#pty = spawn('/bin/bash', ['-p', '-c', wrapper, 'parley', this.#stderrPath, executable, ...args], {
        cwd,
        env: { ...env, [OWNER_VARIABLE]: this.#ownerID },
        encoding: null,
      });
    } catch (error) {
      this.#ended({ exitCode: 127 });
      throw error;
    }
    // A program that is stuck or ignores the hang-up would outlive a killed Parley.
    guard(this, [`-${this.#pty.pid}`]);
    // With no encoding, node-pty delivers Buffers, whatever its types say.
    this.#pty.onData((data) => this.#received(data as unknown as Buffer));
    this.#pty.onExit((exit) => this.#ended(exit));
    await this.#ready.promise;
  }

  write(text: string): void {
    if (this.#unwritten.push(text) === 1) this.#writeNext();
  }

  onStderr(listener: (bytes: Uint8Array) => void): void {
    this.#stderrListener = listener;
  }

  resize(columns: number, rows: number): void {
    if (!this.#hasExited) this.#pty?.resize(columns, rows);
  }

  async terminate(): Promise<void> {
    const pty = this.#pty;
    if (!pty) this.#ended({ exitCode: 0 });
    else if (!this.#hasExited) {
      const signal = (name: NodeJS.Signals): Promise<void> =>
        this.#family.signalRoot(pty.pid, name).catch(() => pty.kill(name));
      // An interactive shell ignores SIGTERM.
      await signal(this.#launch.isInteractive ? 'SIGHUP' : 'SIGTERM');
      const force = setTimeout(() => void signal('SIGKILL'), TERMINATE_GRACE_MS);
      await this.#exited.promise;
      clearTimeout(force);
    }
    await this.exit;
  }

  async noteProcesses(): Promise<void> {
    if (this.#pty && !this.#hasExited) await this.#family.note(this.#pty.pid);
  }

  async hasDetachedProcesses(): Promise<boolean> {
    return this.#pty !== null && this.#family.hasDetachedMembers(this.#pty.pid);
  }

  #writeNext(): void {
    if (this.#hasExited) this.#unwritten.length = 0;
    const text = this.#unwritten.shift();
    if (text === undefined) return;
    const wouldSplitPair = (text.codePointAt(WRITE_CHARACTERS - 1) ?? 0) > 0xffff;
    const piece = text.slice(0, WRITE_CHARACTERS + Number(wouldSplitPair));
    if (piece.length < text.length) this.#unwritten.unshift(text.slice(piece.length));
    if (this.#unwritten.length > 0) setImmediate(() => this.#writeNext());
    for (const tap of this.#taps) tap.stdin(piece);
    this.#pty?.write(piece);
  }

  #received(data: Buffer): void {
    let bytes = data;
    if (!this.#isReady) {
      if (!data.includes(READY)) return;
      bytes = data.subarray(data.indexOf(READY) + 1);
      this.#isReady = true;
      this.#ready.resolve();
    }
    for (const tap of this.#taps) tap.stdout(bytes);
    if (!this.rawStdout.push(bytes)) this.#pause();
  }

  #pause(): void {
    const pty = this.#pty;
    if (!pty || this.#exitPoll || !isAlive(pty.pid)) return;
    pty.pause();
    this.#exitPoll = setInterval(() => isAlive(pty.pid) || this.#resume(), PAUSED_EXIT_POLL_MS);
  }

  #resume(): void {
    if (!this.#exitPoll) return;
    clearInterval(this.#exitPoll);
    this.#exitPoll = undefined;
    this.#pty?.resume();
  }

  #ended(exit: { exitCode: number; signal?: number | undefined }): void {
    if (this.#hasExited) return;
    this.#hasExited = true;
    clearInterval(this.#exitPoll);

    this.rawStdout.push(null);
    this.#ready.resolve();
    this.#exited.resolve(exit);
  }

  /** Never rejects: whoever waits for the exit must hear of it even if the clean-up fails. */
  async #cleanUpAfterExit(): Promise<TerminalExit> {
    const { exitCode, signal } = await this.#exited.promise;
    await this.#family.end().catch(() => {});
    guard(this, []);
    const stderrTail = await Promise.resolve()
      .then(() => this.#stderr?.close() ?? '')
      .catch(() => '');
    for (const tap of this.#taps) tap.close();
    return {
      exitCode,
      signal: Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? null,
      stderrTail,
    };
  }
}

const isAlive = (pid: number): boolean => sendSignal(pid, 0);
