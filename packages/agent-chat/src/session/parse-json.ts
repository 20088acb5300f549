import { MAX_JSON_DEPTH } from '../limits.ts';

/**
 * `JSON.parse` for text from outside. Whatever is nested past the limit becomes a string of its own JSON,
 * since `JSON.stringify`, structured clone and zod all recurse, and would overflow the stack.
 */
export function parseJSON(text: string): unknown {
  if (!mayBeTooDeep(text)) return JSON.parse(text);
  let [shallow, copiedTo, depth] = ['', 0, 0];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if ((character === '[' || character === '{') && depth++ === MAX_JSON_DEPTH) {
      shallow += text.slice(copiedTo, index);
      copiedTo = index;
    } else if ((character === ']' || character === '}') && --depth === MAX_JSON_DEPTH) {
      shallow += JSON.stringify(text.slice(copiedTo, index + 1));
      copiedTo = index + 1;
    }
  }
  if (depth > MAX_JSON_DEPTH) throw new SyntaxError('Unexpected end of JSON input');
  return JSON.parse(shallow + text.slice(copiedTo));
}

/** Spares nearly every line the scan: each level needs an opening and a closing bracket. */
function mayBeTooDeep(text: string): boolean {
  if (text.length <= 2 * MAX_JSON_DEPTH) return false;
  let opened = 0;
  for (const bracket of ['{', '['])
    for (let index = text.indexOf(bracket); index !== -1; index = text.indexOf(bracket, index + 1))
      if (++opened > MAX_JSON_DEPTH) return true;
  return false;
}

function endOfString(text: string, start: number): number {
  for (let quote = start; (quote = text.indexOf('"', quote + 1)) !== -1;) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}
