export interface TerminalExit {
  readonly exitCode: number;
  /** The signal's name, if one ended the process. */
  readonly signal: string | null;
  readonly stderrTail: string;
}

/** One run of one program, seen as bytes. */
export interface TerminalSession {
  /** For one reader. A slow reader pauses the program; nothing is dropped. */
  readonly rawStdout: AsyncIterable<Uint8Array>;
  /** Resolves once the program and all that it started have ended. */
  readonly exit: Promise<TerminalExit>;

  /** Resolves when `write` is safe to call. */
  start(): Promise<void>;
  write(text: string): void;
  /** For one listener, which hears what comes from then on. */
  onStderr?(listener: (bytes: Uint8Array) => void): void;
  /** Always settles, by force if need be. */
  terminate(): Promise<void>;
}
