// What the user typed in answer to a request, which the CLI saves inside the row of the tool's result.

import { z } from 'zod';
import type { AgentInput } from '../../../model/index.ts';
import { optional } from '../../common/lenient.ts';
import type { ToolResultBlock } from '../wire/api.ts';
import type { RowOf } from './row.ts';
import { allWordsOf } from './user-words.ts';

const REFUSAL =
  /^(?:The user doesn't want to|Permission for this tool use was denied)[^\n]*?(?:user said|reason for the rejection):\s*/i;
const NOTE_FOR_MODEL = /\n\nNote: The user's next message may contain a correction[^\n]*\s*$/;
/** The CLI's own remark on a search for tools. */
const TOOL_LOADED = 'Tool loaded.';

const Answers = z.object({
  /** Typed in place of choosing an option. */
  response: optional(z.string()),
  annotations: optional(z.record(z.string(), z.object({ notes: optional(z.string()) }))),
});

function reasonIn({ is_error, content }: ToolResultBlock): string | null {
  if (!is_error) return null;
  const text = typeof content === 'string' ? content : (content[0]?.text ?? '');
  const [opening] = REFUSAL.exec(text) ?? [];
  return opening ? text.slice(opening.length).replace(NOTE_FOR_MODEL, '') : null;
}

/** A refusal's reason is shown as the user's message, and so not on the card too. */
export const withoutReason = (block: ToolResultBlock): ToolResultBlock =>
  reasonIn(block) === null ? block : { ...block, content: '' };

function notesIn(result: unknown): string[] {
  if (typeof result !== 'object' || result === null) return [];
  if (!('answers' in result || 'annotations' in result)) return [];
  const { response, annotations = {} } = Answers.parse(result);
  return [response, ...Object.values(annotations).map(({ notes }) => notes)].flatMap((text) => text ?? []);
}

/** Words with an approval, the reason for a refusal, and notes on the answers to questions. */
export function answerWordsOf({ message: { content }, toolUseResult, isMeta }: RowOf<'user'>): AgentInput[] {
  if (typeof content === 'string') return [];
  const reasons = content.flatMap((block) => (block.type === 'tool_result' ? (reasonIn(block) ?? []) : []));
  const beside = isMeta ? [] : content.filter((block) => block.type !== 'text' || block.text !== TOOL_LOADED);
  const texts = [...reasons, ...notesIn(toolUseResult)].map((text) => ({ type: 'text' as const, text }));
  return allWordsOf([...texts, ...beside]).flatMap((words) => ('input' in words ? words.input : []));
}
