// The index holds pieces of a text, which cannot be parsed alone, so only marks that are plain within one line are dropped.

const FENCE = /^[\s>]*(`{3,}|~{3,}(?!~))([^`]*)$/;
/** A rule, or the row under a table's heading. */
const RULE = /^[\s|:]*---[-\s|:]*$/;
const QUOTE_OR_HEADING = /^\s*(?:> )*(?:>$|#{1,6} |\[![A-Z]+\])?/;
const CODE = /(?<!`)(?<ticks>`{1,3})(?<code>[^`]+)\k<ticks>/;
/** Not in a name, a glob or a sum. */
const EMPHASIS =
  /(?<![\w*~/\\.)])(?<mark>\*{1,3}|~~)(?<inner>[^\s*~/.,)].{0,300}?)(?<![\s*])\k<mark>(?![\w*])/;
const LINK = /(?<![\w\])])!?\[(?<label>[^[\]]+)\]\([^\s()]+\)/;
const INLINE = new RegExp([CODE, EMPHASIS, LINK].map(({ source }) => source).join('|'), 'g');

function withoutInlineMarks(text: string): string {
  return text.replace(INLINE, (...match: unknown[]) => {
    const { code, inner, label } = match.at(-1) as Partial<Record<string, string>>;
    return code ?? withoutInlineMarks(inner ?? label ?? '');
  });
}

/** Markdown as plain words, for a snippet. Code stays as it is. */
export function withoutMarkup(markdown: string): string {
  let openFence: string | undefined;
  const lines = markdown.split('\n').map((line) => {
    const [, fence, info] = FENCE.exec(line) ?? [];
    if (fence && (!openFence || (fence.startsWith(openFence) && !info?.trim()))) {
      openFence = openFence ? undefined : fence;
      return '';
    }
    if (openFence) return line;
    if (RULE.test(line)) return '';
    return withoutInlineMarks(line.replace(QUOTE_OR_HEADING, '').replace(/^\|(.*)\|$/, '$1'));
  });
  return lines.join('\n');
}
