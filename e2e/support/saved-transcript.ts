import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes rows shaped like those of Claude Code's saved transcripts. */
export class SavedTranscript {
  readonly id = randomUUID();
  readonly #cwd: string;
  /** The next row's parent. Set it to an earlier row to rewind. */
  leaf: string | null = null;
  at: number;
  #unsaved: string[] = [];

  constructor(cwd: string, at = Date.now() - 3_600_000) {
    this.#cwd = cwd;
    this.at = at;
  }

  row(fields: object): this {
    const uuid = randomUUID();
    const timestamp = new Date((this.at += 100)).toISOString();
    const common = {
      isSidechain: false,
      userType: 'external',
      entrypoint: 'cli',
      cwd: this.#cwd,
      sessionId: this.id,
      version: '2.1.358',
      gitBranch: 'main',
    };
    this.line({ parentUuid: this.leaf, ...common, uuid, timestamp, ...fields });
    this.leaf = uuid;
    return this;
  }

  line(value: object | string): this {
    this.#unsaved.push(`${typeof value === 'string' ? value : JSON.stringify(value)}\n`);
    return this;
  }

  user(content: unknown, more: object = {}): this {
    return this.row({ type: 'user', message: { role: 'user', content }, ...more });
  }

  /** A row for each block, each with the whole reply's usage. */
  reply(...blocks: (string | { type: string; [field: string]: unknown })[]): this {
    const id = `msg_${randomUUID()}`;
    const content = blocks.map((block) =>
      typeof block === 'string' ? { type: 'text', text: block } : block,
    );
    const stop_reason = content.at(-1)?.type === 'tool_use' ? 'tool_use' : 'end_turn';
    const usage = {
      input_tokens: 100,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 10,
    };
    for (const block of content)
      this.row({
        type: 'assistant',
        message: {
          id,
          type: 'message',
          role: 'assistant',
          model: 'scripted',
          content: [block],
          stop_reason,
          usage,
        },
      });
    return this;
  }

  call(name: string, input: object, content: unknown, toolUseResult?: object): this {
    const id = `toolu_${randomUUID()}`;
    return this.reply({ type: 'tool_use', id, name, input }).user(
      [{ type: 'tool_result', tool_use_id: id, content }],
      { toolUseResult },
    );
  }

  command(command: string, stdout: string): this {
    return this.call('Bash', { command }, stdout, { stdout, stderr: '' });
  }

  edit(file_path: string, old_string: string, new_string: string): this {
    const signed = (sign: string, text: string): string[] => text.split('\n').map((line) => sign + line);
    const structuredPatch = [
      { oldStart: 1, newStart: 1, lines: [...signed('-', old_string), ...signed('+', new_string)] },
    ];
    return this.call('Edit', { file_path, old_string, new_string }, 'The file has been updated.', {
      structuredPatch,
    });
  }

  /** The rows that have not been taken yet. */
  take(): string {
    return this.#unsaved.splice(0).join('');
  }

  /** Appends to the file where the CLI would keep it. */
  save(configFolder: string): string {
    const path = join(configFolder, 'projects', this.#cwd.replaceAll(/\W/g, '-'), `${this.id}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, this.take());
    return path;
  }
}

export const thought = (thinking: string) => ({ type: 'thinking', thinking, signature: '' });

export const numberedLines = (count: number, special: Record<number, string> = {}): string =>
  Array.from({ length: count }, (_, index) => special[index] ?? `line ${index} of the output`).join('\n');
