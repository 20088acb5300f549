import type { AgentChatState, SlashCommand } from '@parley/agent-chat';
import { hasCapability } from '../agents/capabilities.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { usePanels } from '../workspace/panels.ts';
import { addFolder } from './extra-folders.ts';
import { CONTROL_IDS } from './focus.ts';

type Offerings = Pick<AgentChatState, 'commands' | 'models' | 'agentKind'>;

interface OwnCommand {
  readonly description: string;
  readonly argumentHint?: string;
  readonly isOffered?: (state: Offerings) => boolean;
  readonly run: (chat: OpenChat, argument: string) => void;
}

function openPicker(id: string): void {
  const control = document.getElementById(id);
  if (!(control instanceof HTMLSelectElement)) return;
  control.focus();
  control.showPicker();
}

const open = (dialog: 'palette' | 'settings') => (): void => usePanels.setState({ dialog });

/** What a terminal UI does with these commands, done in the window. */
const OWN_COMMANDS = new Map<string, OwnCommand>(
  Object.entries({
    model: {
      description: 'Switch the model',
      argumentHint: '[model]',
      run: (chat, modelChoice) =>
        modelChoice
          ? chat.dispatch({ type: 'optionsChosen', options: { modelChoice } })
          : openPicker(CONTROL_IDS.model),
    },
    effort: {
      description: 'Set how hard the model thinks',
      argumentHint: '[level]',
      isOffered: ({ models }) => models.some(({ efforts }) => efforts.length > 0),
      run(chat, effort) {
        const isOffered = chat.store.getState().models.some(({ efforts }) => efforts.includes(effort));
        if (isOffered) chat.dispatch({ type: 'optionsChosen', options: { effort } });
        else openPicker(CONTROL_IDS.effort);
      },
    },
    mode: { description: 'Switch the permission mode', run: () => openPicker(CONTROL_IDS.mode) },
    'add-dir': {
      description: 'Let the agent use another folder',
      argumentHint: '[path]',
      isOffered: ({ agentKind }) => hasCapability(agentKind, 'extraFolders'),
      run: (chat, path) => void addFolder(chat, path || null).catch(reportFailure),
    },
    rename: {
      description: 'Rename this chat',
      argumentHint: '[title]',
      run: ({ id }, title) =>
        title
          ? tell('changeChat', { chatID: id, change: { title } })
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
  const [, name = '', argument = ''] = /^\/(\S+)\s*([^]*)$/.exec(draft.trim()) ?? [];
  const own = ownCommands(chat.store.getState()).get(name);
  const listed = chat.store
    .getState()
    .commands.find((command) => command.name === name || command.aliases.includes(name));
  if (!own && !listed?.isTerminalOnly) return false;
  chat.dispatch({ type: 'inputChanged', text: '' });
  if (own) own.run(chat, argument);
  else chat.view.setState({ terminalCommand: draft.trim() });
  return true;
}
