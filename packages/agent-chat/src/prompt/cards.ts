// The text that an agent gets for each kind of card, and how to take it apart again.

import type { AgentInput, TextInput } from '../model/index.ts';
import { fenced } from '../tools/plain-text.ts';

/** Not an @-mention, which an agent may read without asking. A fence shows where an awkward path ends. */
export function pathInput(path: string, isFolder = false): TextInput {
  const label = isFolder ? 'Attached folder:' : 'Attached file:';
  // `fenced` takes one final newline for its own.
  const text = /[\n\r]|\s$/.test(path) ? `${label}\n${fenced(`${path}\n`)}` : `${label} ${path}`;
  return { type: 'text', text, card: { type: 'path', path, isFolder } };
}

export const commentInput = (place: string, comment: string, line: string): TextInput => ({
  type: 'text',
  text: `${place}: ${comment}\n${fenced(line)}`,
  card: { type: 'comment', place },
});

export function readComment(text: string, place: string): { comment: string; line: string } {
  const lines = text.slice(`${place}: `.length).split('\n');
  return { comment: lines.slice(0, -3).join('\n'), line: lines.at(-2) ?? '' };
}

/** `text` is "$ command" and, from the next line on, what it printed. */
export const commandInput = (command: string, text: string): TextInput => ({
  type: 'text',
  text,
  card: { type: 'command', command },
});

export const readCommandOutput = (text: string, command: string): string =>
  text.slice(`$ ${command}\n`.length);

/** Every text that an agent is given for a prompt. */
export const textsForAgent = (input: readonly AgentInput[]): string[] =>
  input.flatMap((part) => (part.type === 'text' ? part.text : part.path ? pathInput(part.path).text : []));
