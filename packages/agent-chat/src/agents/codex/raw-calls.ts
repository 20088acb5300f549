import { z } from 'zod';
import type { JSONValue } from '../../model/index.ts';
import { optional } from '../common/lenient.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import { scriptOf, shellRequest } from './tools.ts';

const Call = z.union([
  z.object({ call_id: z.string(), arguments: z.string() }),
  z.object({ call_id: z.string(), input: z.string() }),
]);
const Result = z.object({
  call_id: z.string(),
  output: z.string().or(z.array(z.object({ text: optional(z.string()) }))),
});

const COMMAND = /\bcmd"?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'([^'\\]*)')/;
const FORBIDDEN = /Rejected\(\\"`(.*)` rejected: (.*?)\\"\)/;
const REFUSED = /Rejected\(|patch rejected|approval policy is/;
const EXIT_CODE = /(?:exited with code |"exit_code":)([1-9]\d*)/;

function commandIn(source: string): string {
  const [, doubleQuoted, singleQuoted = source] = COMMAND.exec(source) ?? [];
  try {
    return doubleQuoted === undefined ? singleQuoted : (JSON.parse(`"${doubleQuoted}"`) as string);
  } catch {
    return source;
  }
}

/**
 * The model's own calls, which tell what Codex's items leave out: that a command asks to leave the sandbox, and that
 * one was forbidden by a rule or stopped at once by the sandbox, for which Codex makes no item.
 */
export class RawCalls {
  readonly #writer: TurnWriter;
  readonly #open = new Map<string, { readonly source: string; isShown: boolean }>();
  /** Not only the open calls count, since code mode's scripts can run on after their call has returned. */
  hasAskedToLeaveSandbox = false;
  /** Codex sends none for a thread that was resumed or forked. */
  areReported = false;

  constructor(writer: TurnWriter) {
    this.#writer = writer;
  }

  saw(item: JSONValue): void {
    this.areReported = true;
    const call = Call.safeParse(item).data;
    if (call) return this.#called(call.call_id, 'input' in call ? call.input : call.arguments);
    const { call_id: id, output = '' } = Result.safeParse(item).data ?? {};
    if (id) this.#returned(id, typeof output === 'string' ? output : output.map(({ text }) => text).join(''));
  }

  commandShown(): void {
    for (const call of this.#open.values()) call.isShown = true;
  }

  clear(): void {
    this.#open.clear();
    this.hasAskedToLeaveSandbox = false;
  }

  #called(id: string, source: string): void {
    if (COMMAND.test(source)) this.#open.set(id, { source, isShown: false });
    this.hasAskedToLeaveSandbox ||= source.includes('require_escalated');
  }

  #returned(id: string, text: string): void {
    const call = this.#open.get(id);
    this.#open.delete(id);
    if (call?.source.includes('require_escalated') && !text.startsWith('Script running'))
      this.hasAskedToLeaveSandbox = this.#open
        .values()
        .some(({ source }) => source.includes('require_escalated'));
    // A patch that is sent as a command has its own item.
    if (!call || !this.#writer.openID || call.source.includes('*** Begin Patch')) return;

    const add = (command: string) => this.#writer.addCall(shellRequest(command));
    const [, forbidden, reason = ''] = FORBIDDEN.exec(text) ?? [];
    const [, exitCode] = EXIT_CODE.exec(text) ?? [];
    if (forbidden) this.#writer.endCall(add(scriptOf(forbidden)), { text: reason }, { kind: 'denied' });
    else if (!call.isShown && (exitCode || REFUSED.test(text)))
      this.#writer.endCall(
        add(commandIn(call.source)),
        { text },
        exitCode ? { kind: 'error', exitCode: Number(exitCode) } : { kind: 'denied' },
      );
  }
}
