import { z } from 'zod';
import type { ModelOption, SlashCommand } from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import { optional } from '../common/lenient.ts';
import { toSlashCommand } from '../common/offerings.ts';
import type { Output } from '../common/output.ts';

/** The CLI lists none of these, or lists them though they need its terminal UI. */
const TERMINAL_COMMANDS = new Map([
  ['login', 'Sign in'],
  ['logout', 'Sign out'],
  ['permissions', 'Manage permission rules'],
  ['hooks', 'Manage hooks'],
  ['memory', 'Edit memory files'],
  ['plugin', 'Manage plugins'],
  ['status', 'Show version, account and connections'],
  ['rewind', 'Go back to an earlier point'],

  ['doctor', 'Check the installation'],
  ['color', 'Colour the terminal’s prompt'],
  ['focus', 'Switch the terminal’s focus view'],
  ['reload-plugins', 'Reload plugins'],
]);

/** The CLI's own commands that take few words or none, and ignore or refuse the rest. */
const MAX_WORDS: Readonly<Record<string, number>> = {
  'add-dir': 0,
  agents: 0,
  autocompact: 1,
  clear: 1,
  color: 1,
  context: 0,
  doctor: 2,
  effort: 1,
  export: 0,
  fast: 1,
  focus: 1,
  heapdump: 0,
  hooks: 0,
  insights: 0,
  'list-agents': 0,
  login: 0,
  logout: 0,
  mcp: 2,
  memory: 0,
  model: 1,
  permissions: 0,
  plugin: 3,
  recap: 0,
  'reload-plugins': 1,
  'reload-skills': 0,
  rename: 0,
  rewind: 0,
  status: 0,
  usage: 0,
};

const Command = z.object({
  name: z.string(),
  description: z.string().catch(''),
  menuDescription: optional(z.string()),
  argumentHint: z.string().catch(''),
  aliases: z.array(z.string()).catch([]),
  builtin: optional(z.boolean()),
});

const Model = z.object({
  value: z.string(),
  displayName: z.string(),
  resolvedModel: optional(z.string()),
  supportedEffortLevels: z.array(z.string()).catch([]),
});

const Listing = z
  .object({
    commands: z.array(Command).catch([]),
    models: z.array(Model).catch([]),
  })
  .catch({ commands: [], models: [] });

function toCommands(listed: readonly z.infer<typeof Command>[]): SlashCommand[] {
  const own = listed
    .filter(({ name }) => !name.startsWith('_'))
    .map(({ name, aliases, argumentHint, description, menuDescription, builtin = false }) => ({
      ...toSlashCommand({
        name,
        argumentHint,
        description: menuDescription ?? description,
        maxWords: builtin ? MAX_WORDS[name] : undefined,
      }),
      aliases,
      isTerminalOnly: builtin && TERMINAL_COMMANDS.has(name),
    }));
  const unlisted = [...TERMINAL_COMMANDS].filter(([name]) => !own.some((command) => command.name === name));
  return [
    ...own,
    ...unlisted.map(([name, description]) => ({
      ...toSlashCommand({ name, description, maxWords: MAX_WORDS[name] }),
      isTerminalOnly: true,
    })),
  ];
}

/** The entry `default` stands for the user's own default, which `own` gives as a name and, if known, as an id. */
function toModels(listed: readonly z.infer<typeof Model>[], own: OwnModel): ModelOption[] {
  const id = own.id ?? listed.find(({ value }) => value === own.name)?.resolvedModel ?? own.name;
  const named = listed.find(({ value, resolvedModel }) => value !== 'default' && resolvedModel === id);
  // It stands for two models, by the mode.
  const name = own.name === 'opusplan' ? 'Opus to plan, else Sonnet' : (named?.displayName ?? id);
  const options = listed.map(({ value, displayName, resolvedModel, supportedEffortLevels }) => ({
    id: value,
    label: displayName,
    resolvedModel: resolvedModel ?? null,
    efforts: supportedEffortLevels,
  }));
  return options.map((option) =>
    option.id === 'default' && id !== 'default'
      ? {
          id: option.id,
          label: `${name} (default)`,
          resolvedModel: id,
          efforts: named?.supportedEffortLevels ?? option.efforts,
        }
      : option,
  );
}

interface OwnModel {
  readonly name: string;
  readonly id: string | undefined;
}

/** The CLI's slash commands and models. */
export class Offerings {
  readonly #output: Output;
  #commands: SlashCommand[] | null = null;
  #models: ModelOption[] | null = null;

  constructor(output: Output) {
    this.#output = output;
  }

  get commands(): readonly SlashCommand[] {
    return this.#commands ?? [];
  }

  initialized(response: unknown, ownModel: OwnModel): EventBody {
    const { commands, models } = Listing.parse(response);
    // A change that came meanwhile is newer.
    this.#commands ??= toCommands(commands);
    this.#models = toModels(models, ownModel);
    return { type: 'offerings', commands: this.#commands, models: this.#models };
  }

  /** As when an MCP server has connected, and brought its prompts. */
  commandsChanged(line: unknown): void {
    this.#commands = toCommands(Listing.parse(line).commands);
    if (this.#models)
      this.#output.emit({ type: 'offerings', commands: this.#commands, models: this.#models }, null);
  }
}
