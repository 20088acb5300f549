import type { AgentInput } from '../../model/index.ts';
import { parseCommand, takesArgument, type TypedCommand } from '../../tools/slash-command.ts';
import { IMAGE_TYPES, partsForAgent } from '../common/attachments.ts';
import { PROFILE } from './profile.ts';
import type { CallParams, CallResult } from './wire/calls.ts';

export type Skill = CallResult<'skills/list'>['data'][number]['skills'][number];
export type PromptParts = CallParams<'turn/start'>['input'];

export const COMMANDS = [
  { name: 'compact', description: 'Summarise the conversation to free up context', maxWords: 0 },
  { name: 'review', description: 'Review the uncommitted changes', argumentHint: '[instructions]' },
];

export function commandOf(input: readonly AgentInput[]): Partial<TypedCommand> {
  const last = input.at(-1);
  const typed = last?.type === 'text' ? parseCommand(last.text) : null;
  const own = COMMANDS.find(({ name }) => name === typed?.name);
  return typed && takesArgument(own ?? {}, typed.argument) ? typed : {};
}

/** A skill is called with a dollar sign where the chat has a slash. */
export function partsOf(input: readonly AgentInput[], skills: readonly Skill[]): PromptParts {
  const skill = skills.find(({ name }) => name === commandOf(input).name);
  const parts = partsForAgent(input, PROFILE.name, IMAGE_TYPES).map((part) =>
    part.type === 'text'
      ? {
          type: 'text' as const,
          text: skill && part === input.at(-1) ? part.text.replace('/', '$') : part.text,
        }
      : { type: 'image' as const, url: `data:${part.mimeType};base64,${part.data}` },
  );
  return skill ? [...parts, { type: 'skill', name: skill.name, path: skill.path }] : parts;
}
