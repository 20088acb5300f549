import { z } from 'zod';
import type { ModelOption, SlashCommand } from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import { optional } from '../common/lenient.ts';
import { toSlashCommand } from '../common/offerings.ts';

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

const Initialized = z
  .object({
    account: optional(z.object({ subscriptionType: optional(z.string()) })),
    commands: z.array(Command).catch([]),
    models: z.array(Model).catch([]),
  })
  .catch({ commands: [], models: [] });

function toCommands(listed: readonly z.infer<typeof Command>[]): SlashCommand[] {
  const own = listed
    .filter(({ name }) => !name.startsWith('_'))
    .map(({ name, aliases, argumentHint, description, menuDescription, builtin = false }) => ({
      ...toSlashCommand({ name, argumentHint, description: menuDescription ?? description }),
      aliases,
      isTerminalOnly: builtin && TERMINAL_COMMANDS.has(name),
    }));
  const unlisted = [...TERMINAL_COMMANDS].filter(([name]) => !own.some((command) => command.name === name));
  return [
    ...own,
    ...unlisted.map(([name, description]) => ({
      ...toSlashCommand({ name, description }),
      isTerminalOnly: true,
    })),
  ];
}

function toModel(
  model: z.infer<typeof Model>,
  _index: number,
  all: readonly z.infer<typeof Model>[],
): ModelOption {
  const { value, displayName, resolvedModel, supportedEffortLevels } = model;
  const named =
    value === 'default' && resolvedModel
      ? all.find((other) => other !== model && other.resolvedModel === resolvedModel)
      : undefined;
  return {
    id: value,
    label: named ? `${named.displayName} (default)` : displayName,
    resolvedModel: resolvedModel ?? null,
    efforts: supportedEffortLevels,
  };
}

/** What the CLI's answer to `initialize` tells. */
export function initializationEvents(response: unknown): EventBody[] {
  const { account, commands, models } = Initialized.parse(response);
  return [
    {
      type: 'configuration',
      configuration: {
        billing: account?.subscriptionType ? 'subscription' : 'metered',
        scheduledWork: [],
      },
    },
    { type: 'offerings', commands: toCommands(commands), models: models.map(toModel) },
  ];
}
