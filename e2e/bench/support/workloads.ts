import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';
import type { Pace } from '../../support/steps.ts';

/** 16 characters a delta, 200 deltas a second. */
export const STREAM_PACE: Pace = { characters: 16, intervalMs: 5 };

/** Words of this form are each written once, and timed from the model to the DOM. */
export const MARKER = /zq\d+x/g;

const WORDS =
  `the a of to and in that is for with when then each request cache buffer worker stream parser index value module change
  returns keeps reads writes before after because should handler timeout retry state event queue window render message session`.split(
    /\s+/,
  );

/** Seeded text of the kinds that agents write. */
export class Writer {
  readonly #random: ReturnType<typeof xorshift128plus>;
  #markers = 0;

  constructor(seed: number) {
    this.#random = xorshift128plus(seed);
    // The first numbers from a small seed are alike.
    for (let skipped = 0; skipped < 20; skipped++) this.#random.next();
  }

  between(least: number, most: number): number {
    return uniformInt(this.#random, least, most);
  }

  word(): string {
    return this.between(0, 29) === 0
      ? `zq${++this.#markers}x`
      : (WORDS[this.between(0, WORDS.length - 1)] ?? '');
  }

  words(count: number): string {
    return this.times(count, () => this.word()).join(' ');
  }

  times<Item>(count: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: count }, (_, index) => make(index));
  }

  sentence(): string {
    const accents = [
      () => `**${this.words(2)}**`,
      () => `\`${this.word()}()\``,
      () => `*${this.word()}*`,
      () => this.word(),
      () => this.word(),
    ];
    return `The ${this.words(this.between(3, 8))} ${accents[this.between(0, 4)]?.()} ${this.words(this.between(2, 7))}.`;
  }

  paragraph(sentences = this.between(3, 6)): string {
    return this.times(sentences, () => this.sentence()).join(' ');
  }

  list(): string {
    const isNumbered = this.between(0, 1) === 1;
    return this.times(
      this.between(3, 6),
      (index) => `${isNumbered ? `${index + 1}.` : '-'} ${this.sentence()}`,
    ).join('\n');
  }

  table(rows: number): string {
    const row = (): string =>
      `| \`${this.word()}\` | ${this.words(3)} | ${this.between(1, 9999)} | ${this.word()} |`;
    return [
      '| Name | Purpose | Count | Owner |',
      '| --- | --- | ---: | --- |',
      ...this.times(rows, row),
    ].join('\n');
  }

  code(lines: number): string {
    const name = (): string => `${this.word()}_${this.between(1, 99)}`;
    const unit = (): string[] => [
      `// ${this.words(6)}`,
      `export async function ${name()}(id: string): Promise<number> {`,
      `  const ${name()} = await load<Item>(id, { limit: ${this.between(1, 500)} });`,
      `  if (!${name()}) throw new Error(\`no ${this.word()} \${id}\`);`,
      `  return items.filter((item) => item.kind === '${this.word()}').length;`,
      '}',
    ];
    return this.times(Math.ceil(lines / 6), unit)
      .flat()
      .slice(0, lines)
      .join('\n');
  }

  /** Workload A: 40 KB of prose and lists, with 8 tables and 8 code blocks. */
  mixed(): string {
    const section = (): string => {
      let text = `## ${this.words(4)}\n\n${this.paragraph()}\n\n${this.table(8)}\n\n${this.paragraph()}\n\n${fenced(this.code(24))}\n\n`;
      while (text.length < 4800) text += `${this.between(0, 2) === 0 ? this.list() : this.paragraph()}\n\n`;
      return text;
    };
    return this.times(8, section).join('');
  }
}

export const fenced = (code: string): string => `\`\`\`ts\n${code}\n\`\`\``;
