// JSON that is not a value on each line: an array, indented values, or lines that end in CR alone.

import { isUtf8 } from 'node:buffer';
import { parseJSON, toAssistantError } from '@parley/agent-chat';

export const isDocument = (opening: string): boolean =>
  /^\s*(\[\s*[{\]]|\{\s*[\r\n]|\{[^\n]*\}\r+\{)/.test(opening);

/** Throws if an array or a lone value is damaged, since nothing tells where its parts are. */
export function documentAsLines(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new Error('It is not valid UTF-8. Save it as UTF-8, and open it again.');
  const text = new TextDecoder().decode(bytes).trimStart();
  // Indenting leaves only a value's own braces at the start of a line.
  const values = text.startsWith('[') ? [text] : text.split(/(?<=[\r\n])(?=\{)/);
  // Each keeps its line number, by which damage is reported.
  if (values.length > 1)
    return values
      .map((value) => value.replaceAll(/[\r\n]/g, '') + '\n'.repeat(value.match(/\r\n?|\n/g)?.length ?? 0))
      .join('');
  try {
    return [parseJSON(text)]
      .flat()
      .map((value) => `${JSON.stringify(value)}\n`)
      .join('');
  } catch (error) {
    throw new Error(`Its JSON is cut short or damaged: ${toAssistantError(error).message}`, { cause: error });
  }
}
