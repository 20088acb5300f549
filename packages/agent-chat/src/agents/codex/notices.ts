import type { Output } from '../common/output.ts';
import type { TurnWriter } from '../common/turn-writer.ts';
import type { CodexNotification, ParamsOf } from './wire/incoming.ts';

const HOOK_ENDINGS: Record<string, string> = {
  failed: 'failed',
  blocked: 'blocked this',
  stopped: 'stopped the turn',
};

/** Codex's remarks about itself, its settings, its hooks and its MCP servers. */
export class Notices {
  settingsProblems: readonly string[] = [];
  /** Set if Codex could not read the user's rules, and so applies none of them. */
  brokenRules: string | null = null;
  readonly #output: Output;
  readonly #writer: TurnWriter;
  readonly #told = new Set<string>();

  constructor(output: Output, writer: TurnWriter) {
    this.#output = output;
    this.#writer = writer;
  }

  /** Returns false for a notification that is no remark. */
  show({ method, params }: CodexNotification): boolean {
    if (method === 'warning' || method === 'guardianWarning') this.#warnOnce(params.message);
    else if (method === 'configWarning') this.#configWarning(params);
    else if (method === 'hook/completed') this.#hookEnded(params.run);
    else if (method === 'model/rerouted')
      this.#warn(`${params.toModel} answered in the place of ${params.fromModel}.`);
    else if (method !== 'mcpServer/startupStatus/updated') return false;
    else if (params.status === 'failed')
      this.#warnOnce(`The MCP server “${params.name}” failed to start. ${params.error ?? ''}`.trim());
    return true;
  }

  #configWarning({ summary, details, path }: ParamsOf<'configWarning'>): void {
    const text = details ? `${summary} ${details}` : summary;
    if (/parsing rules/i.test(summary)) this.brokenRules = text;
    // One that names no file is about the machine.
    if (!path) return this.#warnOnce(text);
    this.settingsProblems = [...new Set([...this.settingsProblems, text])];
    this.#output.emit(
      { type: 'configuration', configuration: { settingsProblems: this.settingsProblems } },
      null,
    );
  }

  #hookEnded({ eventName, status, entries }: ParamsOf<'hook/completed'>['run']): void {
    const said = entries.flatMap(({ kind, text }) => (kind === 'context' ? [] : text)).join('\n');
    const ending = HOOK_ENDINGS[status];
    if (ending || said) this.#warn(`A ${eventName} hook ${ending ?? 'says'}${said ? `: ${said}` : '.'}`);
  }

  /** Codex repeats some with every turn. */
  #warnOnce(text: string): void {
    if (!this.#told.has(text)) this.#warn(text);
    this.#told.add(text);
  }

  #warn(text: string): void {
    this.#writer.notice({ level: 'warning', text });
  }
}
