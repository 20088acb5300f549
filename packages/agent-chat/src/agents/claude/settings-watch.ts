import type { Output } from '../common/output.ts';
import type { ControlChannel } from './control-channel.ts';
import type { Findings } from './inspect.ts';
import { Settings, skippedFiles, skippedRules } from './settings.ts';

/**
 * Follows the CLI's settings. It skips a file with a mistake without a word, deny rules and all. The banner may
 * come only as the prompt goes, so no tool runs until the user has sent another prompt after it.
 */
export class SettingsWatch {
  current = Settings.parse({});
  readonly #output: Output;
  readonly #control: ControlChannel;
  #reading: Promise<unknown> = Promise.resolve();
  /** What the banner has shown since the last prompt. */
  #shown: readonly string[] = [];
  #accepted: readonly string[] = [];
  #faultyRules: Findings['writtenRules'] = [];

  constructor(output: Output, control: ControlChannel) {
    this.#output = output;
    this.#control = control;
  }

  get problems(): string[] {
    return [...skippedFiles(this.current), ...skippedRules(this.current, this.#faultyRules)];
  }

  /** The files were read at the launch, so a rule that goes missing later is one that the user has removed. */
  async start({ writtenRules }: Findings): Promise<Settings> {
    const settings = await this.#read();
    this.#faultyRules = writtenRules.filter((written) => skippedRules(settings, [written]).length > 0);
    return settings;
  }

  async #read(): Promise<Settings> {
    return (this.current = Settings.parse(await this.#control.request('get_settings')));
  }

  /** The CLI reloads a file that changes, so each turn needs a fresh look. */
  turnWillStart(): void {
    this.#accepted = this.#shown;
    this.#reading = this.#readAgain();
  }

  /** Why no tool may run, or null if they may. */
  async refusal(): Promise<string | null> {
    await this.#reading;
    const unseen = this.#unseen;
    if (unseen.length === 0) return null;
    return `${unseen.join(' ')} No tool runs in this turn. Fix the file, or send another message to go on without it.`;
  }

  get #unseen(): string[] {
    return this.problems.filter((problem) => !this.#accepted.includes(problem));
  }

  async #readAgain(): Promise<void> {
    const before = this.problems;
    await this.#read().catch(() => {});
    const settingsProblems = this.problems;
    this.#shown = settingsProblems;
    if (settingsProblems.join() !== before.join())
      this.#output.emit({ type: 'configuration', configuration: { settingsProblems } }, null);
    // A message that was queued before the banner appeared is not an answer to it.
    if (this.#unseen.length > 0) this.#output.emit({ type: 'queuePaused', isPaused: true }, null);
  }
}
