import { globSync, readFileSync, statSync } from 'node:fs';
import { SavedTranscript, thought } from '../../support/saved-transcript.ts';
import type { Writer } from './workloads.ts';

const KEYWORDS = ['the', 'this', 'const', 'return', 'function', 'import', 'type', 'string', 'value', 'error'];

/** Transcripts made of real code and prose, from the installed packages: made-up words would compress and index too well. */
export class Corpus {
  readonly #writer: Writer;
  readonly #code: string;
  readonly #prose: string;

  constructor(writer: Writer) {
    const read = (pattern: string): string =>
      globSync(pattern)
        .sort()
        .filter((path) => statSync(path).isFile() && statSync(path).size < 200_000)
        .map((path) => readFileSync(path, 'utf8'))
        .filter((text) => !/.{400}/.test(text))
        .join('\n');
    this.#writer = writer;
    [this.#code, this.#prose] = [read('node_modules/**/*.{js,ts}'), read('node_modules/**/*.md')];
  }

  code(most: number): string {
    return this.#passage(this.#code, most);
  }

  prose(most: number): string {
    return this.#passage(this.#prose, most);
  }

  /** What people look for, by kind. Words that are picked apart are seldom in one passage, so those queries go through the most. */
  queries(count: number): Record<string, string[]> {
    const pick = (text: () => string, pattern: RegExp): string =>
      text().match(pattern)?.[0] ?? pick(text, pattern);
    const word = (): string => pick(() => this.prose(400), /(?<= )[a-z]{2,}(?= )/);
    const name = (): string => pick(() => this.code(400), /[a-z]+[A-Z]\w+/);
    const keyword = (): string => KEYWORDS[this.#writer.between(0, KEYWORDS.length - 1)] ?? '';
    const phrase = (): string => pick(() => this.prose(400), /[a-z]{3,} [a-z]{3,} [a-z]{3,}/);
    const kinds = {
      'a name': name,
      'part of a name': () => pick(() => this.code(400), /(?<=\w)[a-zA-Z]{3,6}/),
      'a path': () => pick(() => this.code(2000), /[\w.]+\/[\w./-]+/),
      'a miss': () => `${word()}_${pick(() => this.code(400), /[a-z]{5,}/)}`,
      'a phrase': () => `"${phrase()}"`,
      'a phrase’s words, reversed': () => phrase().split(' ').reverse().join(' '),
      'a common word': keyword,
      'two words picked apart': () => `${word()} ${word()}`,
      'four words picked apart': () => this.#writer.times(4, word).join(' '),
      'common words and a rare one': () => `${keyword()} ${name()} ${keyword()}`,
    };
    return Object.fromEntries(
      Object.entries(kinds).map(([kind, make]) => [
        kind,
        this.#writer.times(count, () => make().slice(0, 60)),
      ]),
    );
  }

  /** Saves a transcript of about `bytes`, and returns its true size. */
  save(configFolder: string, project: string, title: string, bytes: number, at: number): number {
    const saved = new SavedTranscript(project, at).user(title);
    for (let size = 0; ; saved.user(this.prose(400))) {
      for (let step = this.#writer.between(1, 6); step > 0; step--) {
        const [path, content] = [`${project}/src/${this.#writer.word()}.ts`, this.code(8000)];
        saved.reply(thought(this.prose(1200)), this.prose(400));
        saved.call('Read', { file_path: path }, content.replace(/^/gm, '     1\t'), {
          file: { content, startLine: 1 },
        });
        saved.command(this.code(120), this.code(2000)).edit(path, this.code(400), this.code(800));
      }
      size = statSync(saved.reply(this.prose(2500)).save(configFolder)).size;
      if (size >= bytes) return size;
    }
  }

  #passage(text: string, most: number): string {
    const start = this.#writer.between(0, text.length - most);
    return text.slice(start, start + this.#writer.between(20, most)).toWellFormed();
  }
}
