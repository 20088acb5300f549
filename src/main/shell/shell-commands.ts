import { type Environment, shellOf } from '../agents/environment.ts';
import { PtyTerminal } from '../terminal/pty-terminal.ts';
import { shownOutput } from './shown-output.ts';

/** The command is one argument, never part of this script. It gets no input, and its two outputs are joined. */
const SCRIPT = 'exec "$0" -c "$1" </dev/null 2>&1';

/** Commands that the user types after "!", whose output goes into the draft. */
export class ShellCommands {
  readonly #runsFolder: string;
  readonly #running = new Map<string, PtyTerminal>();

  constructor(runsFolder: string) {
    this.#runsFolder = runsFolder;
  }

  /** Resolves to the command and its output, as the model should read them. */
  async run(id: string, command: string, cwd: string, env: Environment): Promise<string> {
    const args = ['-c', SCRIPT, shellOf(env), command];
    const terminal = new PtyTerminal(
      { executable: '/bin/sh', args, cwd, env: { ...env, TERM: 'dumb', PAGER: 'cat', GIT_PAGER: 'cat' } },
      this.#runsFolder,
    );
    this.#running.set(id, terminal);
    try {
      await terminal.start();
      terminal.noteProcesses().catch(() => {});
      const output = await shownOutput(terminal.rawStdout);
      const { exitCode, signal } = await terminal.exit;
      const ending = signal ? '[stopped]' : exitCode !== 0 && `[exit code ${exitCode}]`;
      return [`$ ${command}`, output, ending].filter(Boolean).join('\n');
    } finally {
      this.#running.delete(id);
    }
  }

  async stop(id: string): Promise<void> {
    await this.#running.get(id)?.terminate();
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.stop(id)));
  }
}
