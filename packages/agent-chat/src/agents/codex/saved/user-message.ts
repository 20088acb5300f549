import type { AgentInput } from '../../../model/index.ts';
import { attachmentInput, inPromptOrder, textInput } from '../../common/saved-parts.ts';
import type { Parts } from './line.ts';

/** Codex gives the model its context as messages from the user, nearly all wrapped in a tag. */
const FROM_CODEX =
  /^(?:<([a-z]+(?:_[a-z]+)+|skill)[ >][^]*<\/\1>$|<\/?image\b[^>]*>$|# AGENTS\.md instructions\b|Warning: (?:apply_patch|The maximum number|Your account))/;
const SHELL_COMMAND =
  /^<user_shell_command>\n<command>\n([^]*?)\n<\/command>\n<result>\n([^]*)\n<\/result>\n<\/user_shell_command>$/;
const FOLDER = /^<environment_context>[^]*?(?:<cwd>|Current working directory: )([^<\n]+)/;

export const inputOfParts = (parts: Parts): AgentInput[] =>
  inPromptOrder(
    parts.flatMap(({ type, text = '', image_url, path }) => {
      const image = type === 'local_image' ? path : image_url;
      return image ? attachmentInput(image) : textInput(text);
    }),
  );

export const typedParts = (parts: Parts): Parts =>
  parts.filter(({ text = '' }) => !FROM_CODEX.test(text.trim()));

/** A command that the user ran with `!`, and what the model was told of it. */
export function shellCommandIn(text: string): { command: string; told: string } | undefined {
  const [, command, told = ''] = SHELL_COMMAND.exec(text) ?? [];
  return command === undefined ? undefined : { command, told };
}

export const folderIn = (text: string): string | undefined => FOLDER.exec(text)?.[1];
