// oxlint-disable-next-line no-control-regex -- escape sequences are what this matches
const ESCAPES = /\u001b(?:\[[\d;?]*[a-zA-Z]|\][^\u0007\u001b]*(?:\u0007|\u001b\\)?)/g;

/** A command's output without its colours and other terminal codes. */
export const withoutEscapes = (text: string): string => text.replace(ESCAPES, '');

/** Markdown that shows `text` exactly, whatever fences it holds. */
export function fenced(text: string, language = ''): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

export function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
