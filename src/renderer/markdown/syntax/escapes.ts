// A backslash is dropped only where it plainly keeps a mark from being markup. In a path, a regex or a command it stays.
import type { StateInline } from 'markdown-it';

const CONTEXT = 80;

/** Signs that a word's backslashes are its own. */
const PATH_OR_REGEX = /\\[\p{L}\d\\./(){}^?+]|(?:\b[A-Za-z]:|\.|%)\\|^['"/^]|[%^]/u;

function isEscape(source: string, at: number): boolean {
  const [before, rest] = [source.slice(Math.max(0, at - CONTEXT), at), source.slice(at + 1, at + CONTEXT)];
  if (/(?:^|\n)\d+$/.test(before) && /^[.)] /.test(rest)) return true;
  if (/(?:^|\n)$/.test(before) && /^(?:[-+*>] |#)/.test(rest)) return true;

  const word = `${before.split(/\s/).at(-1)}\\${rest.split(/\s/, 1)[0]}`;
  if (PATH_OR_REGEX.test(word)) return false;
  switch (rest[0]) {
    case '\n':
      return /[\p{L}\p{N}.,:;!?]$/u.test(before);
    case '_':
      return !/(?<!\\)_/.test(word) && !/^_\w+\.\w/.test(rest);
    case '$':
      return /^\$\d[\d,.]*[kKMB]?(?:[\s;:)*/]|$)/.test(rest);
    case '*':
    case '~':
    case '`':
      return /^([*~`])(?:\\\1)*[\p{L}\d].*\\\1/u.test(rest) || /\\[*~`][\p{L}\d](?:.*\S)?$/u.test(before);
    case '[':
      return /^\[[\p{L}\d ]+\\\]/u.test(rest) && !/\S$/.test(before);
    case ']':
      return /(?:^|\s)\\\[[\p{L}\d ]+$/u.test(before);
    default:
      return false;
  }
}

export function escapeRule(state: StateInline, isProbe: boolean): boolean {
  const { src, pos, posMax } = state;
  if (src[pos] !== '\\' || pos + 1 >= posMax || !isEscape(src, pos)) return false;
  if (!isProbe) state.pending += src.charAt(pos + 1);
  state.pos += 2;
  return true;
}
