import type { SlashCommand } from '../../model/index.ts';

/** The list travels with the chat's head, so each entry is kept to what a menu shows. */
const MAX_DESCRIPTION_LENGTH = 100;

export const CLIENT_INFO = { name: 'parley', version: '1' };

export function toSlashCommand({
  name,
  description,
  argumentHint = '',
  maxWords,
}: {
  name: string;
  description: string;
  argumentHint?: string | undefined;
  maxWords?: number | undefined;
}): SlashCommand {
  return {
    name,
    aliases: [],
    description: description.slice(0, MAX_DESCRIPTION_LENGTH),
    argumentHint: argumentHint.slice(0, MAX_DESCRIPTION_LENGTH),
    ...(maxWords !== undefined && { maxWords }),
    isTerminalOnly: false,
  };
}
