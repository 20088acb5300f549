// Finds TeX between `$$`, `\[` or `\(` and their closers. Shells and regular expressions use the same marks.
import type { StateInline } from 'markdown-it';
import { type BlockRule, canStartBlock, indentAt, isGrowingAt, lineAt } from './lines.ts';

const MAX_FORMULA_LENGTH = 4000;

const CLOSERS: Readonly<Record<string, string>> = { $$: '$$', '\\[': '\\]', '\\(': '\\)' };

const TEX_COMMAND = /\\[a-zA-Z]{2}|[\^_]\{/;
/** Signs of other languages, such as `.*`, `[a-z]+`, `\d`, `cat\|dog`, `-name` and `$HOME`. */
const REGEX_OR_SHELL =
  /\.[*+?]|\][*+]|\[\^|\\[dws](?![a-zA-Z])|[a-z]{2}\\\|[a-z]|(?:^|\s)-[a-z]{2}|\$|`|^[?;,/]/;
/** `a + b` or `f(x)` */
const OPERATOR = /[\w)}|] ?[=^<>+*] ?[\w({|-]|\w\(.*\)/;

function isFormula(opener: string, tex: string): boolean {
  if (!/[^\s$]/.test(tex)) return false;
  const isPadded = /^\s/.test(tex);
  const isLopsided = isPadded !== /\s$/.test(tex) && !/^\s*\\[a-z]/.test(tex);
  // In a shell, `$$` is the process id.
  if (opener === '$$' && (isLopsided || /^(?:[;,.)"'/]|\s+[<>|&] )/.test(tex))) return false;
  if (TEX_COMMAND.test(tex)) return true;
  if (REGEX_OR_SHELL.test(tex)) return false;
  if (OPERATOR.test(tex)) return true;
  // Around a word or a number, these are more often escaped brackets.
  return !/[a-z]{3}/.test(tex) && (opener !== '\\[' || isPadded);
}

/** A formula on lines of its own, in which no line is a list item, heading or rule. */
export const mathsBlockRule: BlockRule = (state, start, endLine, isProbe) => {
  const first = lineAt(state, start);
  const opener = first.slice(0, 2);
  const closer = opener === '\\(' ? undefined : CLOSERS[opener];
  if (!closer || !canStartBlock(state, start)) return false;

  const isFenced = first.trim() === opener;
  let [text, line, last] = [first, start + 1, first.slice(2)];
  while (!last.includes(closer) && !isGrowingAt(state, line)) {
    if (line >= endLine || text.length > MAX_FORMULA_LENGTH) return false;
    last = lineAt(state, line);
    if (last === '' ? !isFenced : indentAt(state, line) < 0 || /^(?:```|\\\[)/.test(last)) return false;
    text += `\n${last}`;
    line++;
  }
  text = text.trimEnd();
  if (text.length > MAX_FORMULA_LENGTH) return false;
  const isOpen = !last.includes(closer);
  if (!isOpen && text.indexOf(closer, 2) !== text.length - 2) return false;
  if (!isOpen && !isFenced && !isFormula(opener, text.slice(2, -2))) return false;
  if (isProbe) return true;

  Object.assign(state.push('maths', '', 0), { map: [start, line], content: text, meta: { isOpen } });
  state.line = line;
  return true;
};

export function mathsInlineRule(state: StateInline, isProbe: boolean): boolean {
  const { src, pos, posMax } = state;
  const opener = src.slice(pos, pos + 2);
  const closer = CLOSERS[opener];
  if (!closer) return false;
  // Looking no further than the next opener keeps a run of them linear.
  const next = src.indexOf(opener, pos + 2);
  const length = src.slice(pos + 2, next === -1 ? posMax : Math.min(posMax, next + 2)).indexOf(closer);
  if (length === -1) return false;
  const [tex, end] = [src.slice(pos + 2, pos + 2 + length), pos + length + 4];
  // As in `s/\(a\)/\1/` or `log.$$`, unlike in `m\(^2\)`.
  const isInCode =
    /[a-zA-Z\d/\\$^'.=]/.test(src[pos - 1] ?? '') || /^(?:[$+{]|\\[\d{+])/.test(src.slice(end, end + 2));
  if (isInCode && (opener !== '\\(' || !/^(?:[\^_]|\\[a-z]{2})/.test(tex))) return false;
  if (!isFormula(opener, tex)) return false;
  if (!isProbe) state.push('maths', '', 0).content = src.slice(pos, end);
  state.pos = end;
  return true;
}
