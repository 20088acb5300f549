import { MarkdownStream } from '../markdown/markdown-stream.ts';
import { parseInline } from '../markdown/syntax/parse-inline.ts';
import { formatTime } from '../ui/format.ts';

const SAMPLE =
  '# A\n\n- a **b** *c* `d` [e](f)\n  - a\n1. a\n\n| a |\n| - |\n| b |\n\n> a\n\n```\na\n```\n\na *b';
const FONTS = ['font-weight: 620', 'font-style: italic', 'font-family: var(--font-mono)'];

/** Pays while idle for what is slow the first time, so that the first reply or chat to be shown does not. */
export function warmUp(): void {
  const jobs = [
    () => formatTime(0),
    () => new MarkdownStream().update(SAMPLE, false),
    // V8 compiles a regular expression on its second use.
    () => new MarkdownStream().update(SAMPLE, false),
    () => parseInline(SAMPLE, { isGrowing: true }),
    () => parseInline(SAMPLE, { isGrowing: true }),
    ...FONTS.map((font) => () => loadFont(font)),
  ];
  for (const job of jobs) requestIdleCallback(job);
}

function loadFont(style: string): void {
  const sample = document.body.appendChild(document.createElement('span'));
  sample.style.cssText = style;
  sample.textContent = 'a';
  sample.getBoundingClientRect();
  sample.remove();
}
