import { MAX_PATH_LENGTH } from '../../preload/links.ts';

/** A file that a reply may mean. Only the disk can tell whether it does. */
export interface FileTarget {
  /** The ways to read its path, the likeliest first. */
  readonly paths: readonly string[];
  readonly line: number | null;
}

/** A stretch of prose that may name a file. */
export interface Mention extends FileTarget {
  readonly start: number;
  readonly end: number;
}

/** Only so much of one unbroken text is searched for paths. */
const MAX_PROSE_LENGTH = 20_000;
/** A bare path may hold this many spaces. */
const MAX_SPACES = 3;

const RANGE = String.raw`(?:\s?[-–—]\s?L?\d+(?::\d+|C\d+)?)?`;
/** `:12`, `:12:3`, `:12-20`, `:12,15`, `:L12`, `#L12-L20`, `(12,3)` and `[12]`. */
const ATTACHED_LINE = String.raw`(?::L?|#L?)(\d+)(?:[:C]\d+)?${RANGE}(?:,\d+(?:-\d+)?)*|\((\d+)(?:[,:] ?\d+)*\)|\[(\d+)\]`;
/** ` line 12`, `, line 12`, ` at line 12`, ` (lines 12–20)` and ` L12`. */
const WORDED_LINE = String.raw`["'”’]?[,:]?\s?\(?(?:(?:at|on|around|near|from) )?(?<![\p{L}\d])(?:[Ll]ines?:?\s~?|L)(\d+)${RANGE}\)?`;
const LINE_AT_START = new RegExp(`^(?:${ATTACHED_LINE}|${WORDED_LINE})`, 'u');
const LINE_AT_END = new RegExp(`(?:${ATTACHED_LINE}|(?=[\\s,])${WORDED_LINE}):?$`, 'u');
const LINE_BEFORE = new RegExp(String.raw`\b[Ll]ines? (\d+)${RANGE} (?:of|in) $`);
/** Python's `Class::method`, a symbol, a heading's anchor or a query. */
const PLACE_BY_NAME = /(?<=.)(?:::|[:#?])[^/\s]{0,100}$/;

const lineIn = (match: RegExpExecArray | null): number | null => {
  const line = Number(match?.slice(1).find(Boolean));
  return Number.isSafeInteger(line) && line > 0 ? line : null;
};

/** The line that the words around a path give: "a.ts, line 12" or "line 12 of a.ts". */
export const lineBeside = (before: string, after: string): number | null =>
  lineIn(LINE_AT_START.exec(after.slice(0, 80))) ?? lineIn(LINE_BEFORE.exec(before.slice(-80)));

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What a path may mean, besides itself. */
const READINGS: readonly ((path: string) => string)[] = [
  (path) => path.replace(PLACE_BY_NAME, ''),
  (path) => path.replace(/^@/, ''),
  (path) => path.replaceAll('\\ ', ' '),
  percentDecoded,
];

/** Reads a link's address, or all of a code span, as a path and perhaps a line. Null if it cannot be one. */
export function fileTarget(text: string): FileTarget | null {
  if (text.length > MAX_PATH_LENGTH) return null;
  const local = text.trim().replace(/^file:(?:\/\/(?:localhost)?)?(?=\/)/, '');
  if (/^(?:#|\/\/|[a-z][\w+.-]*:\/\/)/i.test(local)) return null;
  const suffix = LINE_AT_END.exec(local);
  const written = local.slice(0, suffix?.index).replace(/^(["'])(.*)\1$/, '$2');
  const readings = new Set([written]);
  for (const read of READINGS) for (const path of Array.from(readings)) readings.add(read(path));
  const paths = [...readings].filter((path) => /[\p{L}\d]/u.test(path) && !/\p{Cc}/u.test(path));
  return paths.length > 0 ? { paths, line: lineIn(suffix) } : null;
}

/** Ended by a space, a double quote, a dash or the punctuation of Chinese and Japanese. */
const WORD = /[^\s"`<>|“”«»—…、。，：；！？（）「」『』【】]+/g;
/** A slash, an extension, a dotfile or a line number. */
const LOOKS_LIKE_PATH = /\/|\.\p{L}|\p{L}\.\d|\p{L}(?::|#L)\d/u;
const OPENING = /^[(['‘{*]+/;
const CLOSING = new Set(".,;:!?)]}'’*");
/** These scripts put no space between a path and the words around it. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}`;
const BETWEEN_UNSPACED = new RegExp(`[^${UNSPACED}]+`, 'gu');
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');

/** Where the name in a word ends, without the sentence's punctuation but with an attached line. */
function endOfName(text: string, start: number, end: number): number {
  const word = text.slice(start, end);
  let length = /\((?:\d+,?|\d+[,:]\d+)(?:\)|$)/.exec(word)?.index ?? word.length;
  while (CLOSING.has(word[length - 1] ?? '')) length--;
  if (/['’]s$/.test(word.slice(0, length))) length -= 2;
  const bracketed = /^\(\d+(?:[,:] ?\d+)?\)/.exec(text.slice(start + length, start + length + 24));
  return start + length + (bracketed?.[0].length ?? 0);
}

/** Every stretch of prose that may name a file, in order. Of those that overlap, the longer comes first. */
export function mentionsIn(text: string): Mention[] {
  if (!LOOKS_LIKE_PATH.test(text)) return [];
  const mentions = new Map<string, Mention>();
  function add(from: number, to: number): void {
    // A bracket may open the sentence's aside, or a folder's name such as "(auth)/page.tsx".
    const opening = OPENING.exec(text.slice(from, to))?.[0].length ?? 0;
    for (const start of new Set([from, from + opening])) {
      const end = endOfName(text, start, to);
      const name = text.slice(start, end);
      const target = LOOKS_LIKE_PATH.test(name) ? fileTarget(name) : null;
      if (target) mentions.set(`${start}-${end}`, { ...target, start, end });
    }
  }

  const starts: number[] = [];
  let lastEnd = 0;
  for (const { 0: word, index } of text.slice(0, MAX_PROSE_LENGTH).matchAll(WORD)) {
    if (text.slice(lastEnd, index) !== ' ' || /[,;:!?]/.test(text[lastEnd - 1] ?? '')) starts.length = 0;
    if (starts.push(index) > MAX_SPACES + 1) starts.shift();
    lastEnd = index + word.length;
    if (word.length > MAX_PATH_LENGTH || !LOOKS_LIKE_PATH.test(word) || /^\W*https?:/.test(word)) continue;
    for (const start of starts) {
      add(start, lastEnd);
      // As in "[notes](my notes.md)", which Markdown does not take for a link.
      const bracket = text.slice(start, index).indexOf('(');
      if (bracket > 0) add(start + bracket + 1, lastEnd);
    }
    // As in "f(src/a.ts)", "--config=a.json" and "a.ts,b.ts".
    for (const part of word.matchAll(/[^(=,;]+/g))
      if (part[0] !== word) add(index + part.index, index + part.index + part[0].length);
    if (HAS_UNSPACED.test(word))
      for (const part of word.matchAll(BETWEEN_UNSPACED))
        add(index + part.index, index + part.index + part[0].length);
  }
  return [...mentions.values()].sort((a, b) => a.start - b.start || b.end - a.end);
}
