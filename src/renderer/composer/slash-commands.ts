import {
  type AgentChatState,
  findCommand,
  parseCommand,
  type SlashCommand,
  takesArgument,
} from '@parley/agent-chat';
import { MAX_TITLE_LENGTH } from '../../preload/title.ts';
import { hasCapability } from '../agents/capabilities.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { usePanels } from '../workspace/panels.ts';
import { addFolder } from './extra-folders.ts';
import { CONTROL_IDS } from './focus.ts';
import { giveBack } from './give-back.ts';

type Offerings = Pick<AgentChatState, 'commands' | 'models' | 'agentKind'>;

interface OwnCommand {
  readonly description: string;
  readonly argumentHint?: string;
  readonly isOffered?: (state: Offerings) => boolean;
  /** Whether the words after its name are an argument, rather than the rest of a sentence. By default none are. */
  readonly takes?: (argument: string) => boolean;
  /** If it rejects, the command goes back to the draft. */
  readonly run: (chat: OpenChat, argument: string) => void | Promise<void>;
}

function openPicker(id: string): void {
  const control = document.getElementById(id);
  if (!(control instanceof HTMLSelectElement)) return;
  control.focus();
  control.showPicker();
}

const isOneWord = (text: string): boolean => !/\s/.test(text);
const isPath = (text: string): boolean => isOneWord(text) || /^(\S*\/|[~.]).*$/.test(text);

const open = (dialog: 'palette' | 'settings') => (): void => usePanels.setState({ dialog });

/** What a terminal UI does with these commands, done in the window. */
const OWN_COMMANDS = new Map<string, OwnCommand>(
  Object.entries({
    model: {
      description: 'Switch the model',
      argumentHint: '[model]',
      takes: isOneWord,
      run: (chat, modelChoice) =>
        modelChoice
          ? chat.dispatch({ type: 'optionsChosen', options: { modelChoice } })
          : openPicker(CONTROL_IDS.model),
    },
    effort: {
      description: 'Set how hard the model thinks',
      argumentHint: '[level]',
      takes: isOneWord,
      isOffered: ({ models }) => models.some(({ efforts }) => efforts.length > 0),
      async run(chat, effort) {
        if (!effort) return openPicker(CONTROL_IDS.effort);
        const levels = new Set(chat.store.getState().models.flatMap(({ efforts }) => efforts));
        if (!levels.has(effort))
          throw new Error(`“${effort}” is not one of the levels: ${[...levels].join(', ')}.`);
        chat.dispatch({ type: 'optionsChosen', options: { effort } });
      },
    },
    mode: { description: 'Switch the permission mode', run: () => openPicker(CONTROL_IDS.mode) },
    'add-dir': {
      description: 'Let the agent use another folder',
      argumentHint: '[path]',
      takes: isPath,
      isOffered: ({ agentKind }) => hasCapability(agentKind, 'extraFolders'),
      run: (chat, path) => addFolder(chat, path || null),
    },
    rename: {
      description: 'Rename this chat',
      argumentHint: '[title]',
      takes: (title) => !title.includes('\n') && title.length <= MAX_TITLE_LENGTH,
      run: ({ id }, title) =>
        title
          ? request('changeChat', { chatID: id, change: { title } })
          : usePanels.setState({ isRenaming: true }),
    },
    export: {
      description: 'Export this chat as Markdown',
      run: ({ id }) => tell('exportChat', { chatID: id, format: 'md' }),
    },
    resume: { description: 'Go to another chat', run: open('palette') },
    help: { description: 'List Parley’s commands and shortcuts', run: open('palette') },
    theme: { description: 'Open Settings', run: open('settings') },
  } satisfies Record<string, OwnCommand>),
);

const ownCommands = (state: Offerings): Map<string, OwnCommand> =>
  new Map([...OWN_COMMANDS].filter(([, { isOffered }]) => isOffered?.(state) ?? true));

export function allCommands(state: Offerings): SlashCommand[] {
  const own = [...ownCommands(state)].map(([name, { description, argumentHint = '' }]) => ({
    name,
    description,
    argumentHint,
    aliases: [],
    isTerminalOnly: false,
  }));
  return [...state.commands.filter(({ name }) => !own.some((command) => command.name === name)), ...own];
}

/** Carries out a draft that is a command but not one for the agent. Returns false for any other draft. */
export function interceptCommand(chat: OpenChat, draft: string): boolean {
  const typed = parseCommand(draft);
  if (!typed) return false;
  const { name, argument } = typed;
  const own = ownCommands(chat.store.getState()).get(name);
  if (own) {
    if (argument && !own.takes?.(argument)) return false;
    chat.dispatch({ type: 'inputChanged', text: '' });
    own.run(chat, argument)?.catch((error: unknown) => giveBack(chat, draft, error));
    return true;
  }
  const listed = findCommand(chat.store.getState().commands, name);
  if (!listed?.isTerminalOnly || !takesArgument(listed, argument)) return false;
  // Words stay in the draft until the user has chosen where they go.
  if (!argument) chat.dispatch({ type: 'inputChanged', text: '' });
  chat.view.setState({ terminalCommand: draft.trim() });
  return true;
}
