// A match may skip the text's Markdown marks, so that "retry helper" finds "**retry** helper".
// Marks in the term itself are required, so that `__init__` does not find "init".

/** A word or a phrase. It is matched against folded text. */
export interface Term {
  readonly pattern: RegExp;
  /** Each of these is in one of the `formsOf` any text that matches, give or take the amount of white space. */
  readonly parts: readonly string[];
}

const EMPHASIS = '*_`~';
/** These open a link, a quote or a heading. */
const OPENERS = '[>#';
const LINK_END = /\]\([^\s()]*\)/g;
const MARKS = /[*_`~[>#\\]/g;
/** Code with marks in it, which is matched whole, or any one character. */
const ATOM = /[a-z\d]*[*_`~[>#\\][a-z\d*_`~[>#\\]*|./gsu;

const withoutMarks = (text: string): string => text.replace(MARKS, '');
const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Markdown may spell `a_b` as `a\_b`. */
const atomSource = (atom: string): string =>
  /[*_]/.test(atom) ? `(?:${escaped(atom)}|${escaped(atom.replace(/[*_]/g, '\\$&'))})` : escaped(atom);

/**
 * What may come between two atoms. It never takes the first character of the term or of the next atom, so matching stays linear.
 * Counted repeats would do that too, but take V8 milliseconds to compile.
 */
function gapSource(term: string, before: string, after: string): string {
  const skipped = (marks: string): string =>
    escaped(marks.replace(term.charAt(0), '').replace(after.charAt(0), ''));
  const emphasis = `[${skipped(EMPHASIS)}]*`;
  if (after === ' ') return `${emphasis}(?:${LINK_END.source}${emphasis})?`;
  if (before === ' ') return `[\\s${skipped(EMPHASIS + OPENERS)}]*`;
  // Inside a word, a single mark is code or arithmetic: 2*3 is not 23.
  return /^[a-z\d]{2}$/.test(before + after) ? '(?:\\*\\*|~~|`)*' : emphasis;
}

/** `text` is folded, and has single spaces. */
export function termOf(text: string): Term {
  const atoms = text.match(ATOM) ?? [];
  const source = atoms.map((atom, index) => {
    const before = atoms[index - 1];
    return (before ? gapSource(text, before, atom) : '') + (atom === ' ' ? '\\s' : atomSource(atom));
  });
  return {
    pattern: new RegExp(source.join(''), 'g'),
    parts: [...atoms.filter((atom) => atom.search(MARKS) !== -1), withoutMarks(text)],
  };
}

/** A folded text as it is, and without what a match may skip. An index must hold them all. */
export function formsOf(text: string): string[] {
  const unlinked = text.replace(LINK_END, '');
  const forms = [text, text.replace(/\\(?=[*_])/g, ''), withoutMarks(text)];
  if (unlinked !== text) forms.push(withoutMarks(unlinked));
  return forms.filter((form, index) => forms.indexOf(form) === index);
}
