import { z } from 'zod';
import type { AgentInput } from '../../../model/index.ts';
import { withoutEscapes } from '../../../tools/plain-text.ts';
import { ToolResultBlock } from '../wire/api.ts';
import { otherThan } from '../../common/lenient.ts';
import { inPromptOrder } from '../../common/saved-parts.ts';

export const PromptContent = z.union([
  z.string(),
  z.array(
    z.union([
      ToolResultBlock,
      z.object({ type: z.literal('text'), text: z.string() }),
      z.object({
        type: z.enum(['image', 'document']),
        source: z.object({ data: z.string(), media_type: z.string() }),
      }),
      otherThan('tool_result', 'text'),
    ]),
  ),
]);
export type PromptContent = z.infer<typeof PromptContent>;

/** What a row on the user's side really is. Much of it is the CLI's own writing. */
export type UserWords =
  | { readonly type: 'prompt' | 'command'; readonly input: readonly AgentInput[] }
  | { readonly type: 'commandOutput'; readonly text: string }
  | {
      readonly type: 'taskEnded';
      readonly taskID: string;
      readonly toolUseID: string;
      readonly status: string;
      readonly summary: string;
    }
  | { readonly type: 'interruption' | 'injected' };

const HOOKS = '(?:user-prompt-submit|session-start|(?:pre|post)-tool-use)-hook';
const INJECTED_TAGS = `system-reminder|ide_[a-z_]+|local-command-caveat|${HOOKS}`;
/** A row of any other origin may have the user's words, such as those of a voice call. */
const NOT_THE_USER = /^(task-notification|auto-continuation|coordinator|peer|plugin|observer(-activity)?)$/;
/** An approved plan that is taken to a fresh context, along with whatever the user typed with the approval. */
const APPROVED_PLAN = 'Implement the following plan:';
const LEADING = new RegExp(String.raw`^\s*<(${INJECTED_TAGS})>[^]*?</\1>\s*`);
const OUTPUT_AFTER_COMMAND = /(?<=<\/(?:bash-input|command-[a-z]+)>)\s*<(bash|local-command)-std(?:out|err)>/;
const KEY_HINT = / ?\(ctrl\+o to [^)]*\)/g;
const REMINDER = { start: '\n<system-reminder>', end: '</system-reminder>' };

/** Only at the edges: in the middle, the user may be writing about such a tag. */
function withoutInjections(written: string): string {
  let text = written;
  while (LEADING.test(text)) text = text.replace(LEADING, '');
  while (text.trimEnd().endsWith(REMINDER.end) && text.includes(REMINDER.start))
    text = text.slice(0, text.lastIndexOf(REMINDER.start)).trimEnd();
  return text;
}

function tagged(text: string, tag: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start === -1 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}

const command = (text: string): UserWords => ({ type: 'command', input: [{ type: 'text', text }] });

function outputIn(text: string, source: string): UserWords {
  const printed = [tagged(text, `${source}-stdout`), tagged(text, `${source}-stderr`)].filter(Boolean);
  return { type: 'commandOutput', text: withoutEscapes(printed.join('\n')).replace(KEY_HINT, '') };
}

/** None for a text that is no more than what the user typed. */
function markedWordsIn(text: string, origin: string | undefined): UserWords[] {
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return [{ type: 'interruption' }];
  const [, tag = ''] = /^\s*<([a-z-]+)>/.exec(text) ?? [];
  if (!tag || !text.includes(`</${tag}>`)) return [];
  if (tag === 'task-notification' && origin !== 'human') {
    const [taskID = '', toolUseID = '', status = '', summary = ''] = [
      'task-id',
      'tool-use-id',
      'status',
      'summary',
    ].map((name) => tagged(text, name));
    return [{ type: 'taskEnded', taskID, toolUseID, status, summary }];
  }
  // The user has pasted such a tag, and written on.
  if (!text.trimEnd().endsWith('>')) return [];
  const [, source] = /^(bash|local-command)-std(?:out|err)$/.exec(tag) ?? [];
  if (source) return [outputIn(text, source)];
  if (tag === 'user-memory-input') return [command(`# ${tagged(text, tag)}`)];

  // A command can share its row with its output.
  const found = OUTPUT_AFTER_COMMAND.exec(text);
  const [index, printer] = [found?.index ?? text.length, found?.[1]];
  const [typed, output] = [text.slice(0, index), printer ? [outputIn(text.slice(index), printer)] : []];
  if (tag === 'bash-input') return [command(`!${tagged(typed, tag)}`), ...output];
  const name = tag.startsWith('command-') && tagged(typed, 'command-name');
  return name
    ? [command(`${name.replace(/^\/?/, '/')} ${tagged(typed, 'command-args')}`.trim()), ...output]
    : [];
}

/** One row can hold several things, such as a command, its output and a prompt. */
export function allWordsOf(content: PromptContent, origin?: string): UserWords[] {
  const blocks = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
  const words: UserWords[] = [];
  let parts: AgentInput[] = [];
  function endPrompt(): void {
    if (parts.length > 0) words.push({ type: 'prompt', input: inPromptOrder(parts) });
    parts = [];
  }
  for (const block of blocks) {
    if (block.type === 'image' || block.type === 'document') {
      const { data, media_type: mimeType } = block.source;
      parts.push({ type: 'attachment', data, mimeType, name: block.type === 'image' ? 'Image' : 'Document' });
    }
    const text = block.type === 'text' ? withoutInjections(block.text) : '';
    if (!text.trim()) continue;
    const marked = markedWordsIn(text, origin);
    if (marked.length === 0) parts.push({ type: 'text', text });
    else endPrompt();
    words.push(...marked);
  }
  endPrompt();
  return words;
}

/** What a row is in the main: what the user typed in it, if anything. */
export function userWordsOf(content: PromptContent): UserWords {
  const words = allWordsOf(content);
  return words.find((each) => 'input' in each) ?? words[0] ?? { type: 'injected' };
}

/** Whether the CLI or another agent wrote what reads like a prompt. */
export const isInjected = (words: UserWords, origin = ''): boolean =>
  NOT_THE_USER.test(origin) &&
  !(origin === 'auto-continuation' && 'input' in words && textOfInput(words.input).startsWith(APPROVED_PLAN));

export const textOfInput = (input: readonly AgentInput[]): string =>
  input.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
