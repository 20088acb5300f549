import type { AgentInput, TextInput } from '../model/index.ts';
import type { Turn } from './chat-content.ts';
import { type AgentChatState, lastTurn } from './state.ts';

type Draft = Pick<AgentChatState, 'inputDraft' | 'attachments'>;

/** Longer text is kept as an attachment, because a text field that holds it can freeze the window. */
const MAX_EDITABLE_CHARACTERS = 10_000;

export const isTooLongToEdit = (text: string): boolean => text.length > MAX_EDITABLE_CHARACTERS;

/** Whether a part is words for the text field, and not an attachment. */
export const isTyped = (part: AgentInput): part is TextInput & { card?: undefined; stored?: undefined } =>
  part.type === 'text' && !part.card && !part.stored && !isTooLongToEdit(part.text);

/** Typed text goes last, which is where an agent looks for a slash command. */
export function inputOfDraft({ inputDraft, attachments }: Draft): readonly AgentInput[] {
  return inputDraft.trim() === '' ? attachments : [...attachments, { type: 'text', text: inputDraft }];
}

/** Puts an unsent prompt back, ahead of whatever has been typed since. */
export function restoreDraft({ inputDraft, attachments }: Draft, input: readonly AgentInput[]): Draft {
  const last = input.at(-1);
  const typed = last && isTyped(last) ? last.text : '';
  return {
    inputDraft: [typed, inputDraft].filter(Boolean).join('\n'),
    attachments: [...(typed ? input.slice(0, -1) : input), ...attachments],
  };
}

export const lastPrompt = (state: AgentChatState): AgentInput[] => promptOf(state, lastTurn(state));

/** The prompt that began a turn. Empty if the agent began it. */
export function promptOf({ transcript }: AgentChatState, turn: Turn | undefined): AgentInput[] {
  const first = turn?.entries.first();
  const message = first?.type === 'message' ? transcript.get(first.messageID) : undefined;
  if (message?.role !== 'user') return [];
  return message.content.flatMap((segment): AgentInput[] => {
    if (segment.type !== 'text' && segment.type !== 'attachment') return [];
    const { index: _index, ...part } = segment;
    return [part];
  });
}
