import { z } from 'zod';
import type { AgentInput } from '../../../model/index.ts';
import { withoutEscapes } from '../../../tools/plain-text.ts';
import { ToolResultBlock } from '../wire/api.ts';
import { otherThan } from '../../common/lenient.ts';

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

const INJECTED_TAGS = 'system-reminder|ide_[a-z_]+|local-command-caveat|[a-z-]+-hook';
const LEADING = new RegExp(String.raw`^\s*<(${INJECTED_TAGS})>[^]*?</\1>\s*`);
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

export function userWordsOf(content: PromptContent): UserWords {
  const blocks = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
  const parts = blocks.flatMap((block): AgentInput[] => {
    if (block.type === 'image' || block.type === 'document') {
      const { data, media_type: mimeType } = block.source;
      return [{ type: 'attachment', data, mimeType, name: block.type === 'image' ? 'Image' : 'Document' }];
    }
    const text = block.type === 'text' ? withoutInjections(block.text) : '';
    return text.trim() ? [{ type: 'text', text }] : [];
  });
  const text = parts.findLast((part) => part.type === 'text')?.text ?? '';
  const [, tag = ''] = /^\s*<([a-z-]+)>/.exec(text) ?? [];

  if (parts.length === 0) return { type: 'injected' };
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return { type: 'interruption' };
  if (tag === 'bash-input') return command(`!${tagged(text, tag)}`);
  if (tag.startsWith('command-') && tagged(text, 'command-name'))
    return command(
      `${tagged(text, 'command-name').replace(/^\/?/, '/')} ${tagged(text, 'command-args')}`.trim(),
    );
  const [, source] = /^(bash|local-command)-std(?:out|err)$/.exec(tag) ?? [];
  if (source) {
    const printed = [tagged(text, `${source}-stdout`), tagged(text, `${source}-stderr`)].filter(Boolean);
    return { type: 'commandOutput', text: withoutEscapes(printed.join('\n')).replace(KEY_HINT, '') };
  }
  if (tag === 'task-notification') {
    const [taskID = '', toolUseID = '', status = '', summary = ''] = [
      'task-id',
      'tool-use-id',
      'status',
      'summary',
    ].map((name) => tagged(text, name));
    return { type: 'taskEnded', taskID, toolUseID, status, summary };
  }
  // Attachments come first in a prompt, as they do from the composer.
  return {
    type: 'prompt',
    input: parts.toSorted((a, b) => Number(a.type === 'text') - Number(b.type === 'text')),
  };
}
