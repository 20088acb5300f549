import type { SlashCommand } from '../model/index.ts';

export interface TypedCommand {
  readonly name: string;
  readonly argument: string;
}

/** Null for text that does not begin with a slash and a word. */
export function parseCommand(text: string): TypedCommand | null {
  const [, name, argument = ''] = /^\/(\S+)\s*([^]*)$/.exec(text.trim()) ?? [];
  return name ? { name, argument } : null;
}

export const findCommand = (commands: readonly SlashCommand[], name: string): SlashCommand | undefined =>
  commands.find((command) => command.name === name || command.aliases.includes(name));

/** False where the command would drop words, so the text is a sentence that only begins with its name. */
export function takesArgument({ maxWords }: Pick<SlashCommand, 'maxWords'>, argument: string): boolean {
  if (maxWords === undefined || argument === '') return true;
  return !argument.includes('\n') && argument.split(/\s+/, maxWords + 1).length <= maxWords;
}

/** Whether the words are for the model: no command that the agent can run here would take them. */
export function isSentence({ name, argument }: TypedCommand, commands: readonly SlashCommand[]): boolean {
  const command = findCommand(commands, name);
  return argument !== '' && (!command || command.isTerminalOnly || !takesArgument(command, argument));
}
