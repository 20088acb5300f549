import MarkdownIt, { type StateInline } from 'markdown-it';
import type { Leaf } from './blocks.ts';

/** Addresses by label, in the form that markdown-it looks them up in. */
export type Definitions = Readonly<Record<string, { href: string; title: string }>>;

const { normalizeReference } = new MarkdownIt('zero').utils;

/** Not a footnote, nor a type such as `[key]: string`. */
const DEFINITION = /^ *\[([^^[\]\n][^[\]\n]{0,200})\]: +<?(?=\S*?[/.])([^\s<>]+)>?(?: +["'(].*)? *$/gm;

/** A definition is also shown as the text that it is, so that one that nothing uses is not lost. */
export function withDefinitions(
  known: Definitions | undefined,
  leaves: readonly Leaf[],
): Definitions | undefined {
  let added: Record<string, Definitions[string]> | undefined;
  for (const leaf of leaves) {
    if (leaf.type !== 'paragraph' || !leaf.text.includes(']: ')) continue;
    for (const [, label = '', href = ''] of leaf.text.matchAll(DEFINITION))
      (added ??= {})[normalizeReference(label)] ??= { href, title: '' };
  }
  return added ? { ...added, ...known } : known;
}

export const ADDRESS_START =
  /(?<![a-zA-Z\d/.@+-])(?:https?:\/\/|www\.|[a-zA-Z\d][\w.+-]{0,63}@[a-z][\w.-]{0,99}\.[a-z]{2,}(?![\w:/]))/;
const ADDRESS = new RegExp(ADDRESS_START.source, 'y');
/** An address ends at a space, at punctuation that is not ASCII, or where text with no spaces goes on after it. */
const URL_REST =
  /(?:(?!(?<=[a-zA-Z\d])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]|~~)[\p{L}\p{N}\p{M}\-._~:/?#[\]@!$&'()+,;=%{}]|[*|^](?=[a-zA-Z\d]))*/uy;

function withoutTrailingPunctuation(url: string): string {
  const unopened = (open: string, close: string): number => url.split(close).length - url.split(open).length;
  const spare: Record<string, number> = {
    ')': unopened('(', ')'),
    ']': unopened('[', ']'),
    '}': unopened('{', '}'),
  };
  let end = url.length;
  for (; end > 0; end--) {
    const last = url.charAt(end - 1);
    if (spare[last] !== undefined && spare[last] > 0) spare[last]--;
    else if (!".,:;!?'_".includes(last)) break;
  }
  return url.slice(0, end);
}

/** A web or mail address with no marks around it. */
export function addressRule(state: StateInline, isProbe: boolean): boolean {
  if (isProbe || state.linkLevel > 0) return false;
  ADDRESS.lastIndex = state.pos;
  const start = ADDRESS.exec(state.src)?.[0];
  if (start === undefined) return false;
  const isMail = start.includes('@');
  URL_REST.lastIndex = ADDRESS.lastIndex;
  const rest = isMail ? '' : withoutTrailingPunctuation(URL_REST.exec(state.src)?.[0] ?? '');
  if (!isMail && rest === '') return false;
  const scheme = isMail ? 'mailto:' : start === 'www.' ? 'http://' : '';
  state.push('link_open', 'a', 1).attrSet('href', scheme + start + rest);
  state.pending = start + rest;
  state.push('link_close', 'a', -1);
  state.pos += start.length + rest.length;
  return true;
}

function isPlainText(before: string, rest: string): boolean {
  // Only an address: not `<std::vector>`, nor the address in a commit's trailer.
  if (rest.startsWith('<')) return !/^<(?:https?:\/\/|mailto:)/.test(rest);
  if (rest.startsWith('!')) return /\w/.test(before);
  if (/^\[[^\n(]*\]\(<?\w+:\/\//.test(rest) && !rest.startsWith('[]')) return false;
  const isIndexOrCall = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d)\]\\!]/u.test(before);
  const isLambdaOrRegex = /^\[[&=]?\]\(|^\[[^\]]*\]\((?:[?[]|[^)\s]*[\\|*^{])/.test(rest);
  const isDefinition = /^\n?$/.test(before) && /^\[[^\]]*\]:/.test(rest);
  return isIndexOrCall || isLambdaOrRegex || isDefinition;
}

/** Takes a bracket as text before the library's rules take it for the start of a link. */
export function bracketRule(state: StateInline, isProbe: boolean): boolean {
  const { src, pos } = state;
  const character = src.charAt(pos);
  // While the library probes for the end of a label, it has to count every bracket.
  if (isProbe || !'[!<'.includes(character) || !isPlainText(src.charAt(pos - 1), src.slice(pos, pos + 300)))
    return false;
  state.pending += character;
  state.pos++;
  return true;
}
