import { promptOf } from '@parley/agent-chat';
import type { CommandID } from '../../preload/commands.ts';
import type { ChatSummary } from '../../preload/contract.ts';
import { hasCapability } from '../agents/capabilities.ts';
import { type Answer, answererOf, focusRequest } from '../approvals/shown-requests.ts';
import { useChanges } from '../changes/changes-store.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { useShownChat } from '../chat/shown-chat.ts';
import { focusComposer } from '../composer/focus.ts';
import { submitDraft } from '../composer/submit.ts';
import { openFind, stepFind } from '../find/find-store.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { openAsChat, openAsTerminal, toggleShell } from '../terminal/terminal-actions.ts';
import {
  deleteChat,
  showNeighbour,
  showNextNeedingUser,
  startRenaming,
  toggleArchived,
  togglePinned,
} from '../workspace/chat-actions.ts';
import { usePanels } from '../workspace/panels.ts';
import { changeSettings, selectShownChat, useWorkspace } from '../workspace/store.ts';

const openChat = () => useShownChat.getState().chat;

const onShownChat = (act: (chat: ChatSummary) => void) => (): void => {
  const chat = selectShownChat(useWorkspace.getState());
  if (chat) act(chat);
};

const onOpenChat = (act: (chat: OpenChat) => void) => (): void => {
  const chat = openChat();
  if (chat) act(chat);
};

function resizeText(by: number): void {
  const textSize = Math.min(22, Math.max(11, useWorkspace.getState().settings.textSize + by));
  changeSettings({ textSize }).catch(reportFailure);
}

const ACTIONS: Record<CommandID, () => void> = {
  openSettings: () => usePanels.setState({ dialog: 'settings' }),
  newChat() {
    const chat = selectShownChat(useWorkspace.getState());
    if (chat) tell('newChatBeside', { chatID: chat.id });
    else ACTIONS.openFolder();
  },
  openFolder: () => tell('pickFolder', {}),
  openTranscript: () => tell('pickTranscripts', {}),
  exportMarkdown: onShownChat(({ id }) => tell('exportChat', { chatID: id, format: 'md' })),
  exportJSONL: onShownChat(({ id }) => tell('exportChat', { chatID: id, format: 'jsonl' })),
  find: onOpenChat(openFind),
  findNext: onOpenChat((chat) => stepFind(chat, 1)),
  findPrevious: onOpenChat((chat) => stepFind(chat, -1)),
  search: () => usePanels.setState({ dialog: 'search' }),
  outline: onShownChat(() => usePanels.setState({ dialog: 'outline' })),
  handOff: onOpenChat(
    ({ store }) => store.getState().lastTurnID && usePanels.setState({ dialog: 'handOff' }),
  ),
  toggleChanges: () => useChanges.setState(({ isOpen }) => ({ isOpen: !isOpen, scope: null })),
  editLastPrompt: onOpenChat(({ store }) => {
    const state = store.getState();
    const turn = [...state.turns].findLast((each) => promptOf(state, each).length > 0);
    if (turn) usePanels.setState({ rewindTurnID: turn.id });
  }),
  toggleShell: onShownChat(({ id }) => toggleShell(id)),
  openAsTerminal: onShownChat(({ id }) => openAsTerminal(id)),
  openAsChat: onShownChat(({ id }) => openAsChat(id)),
  openPalette: () =>
    usePanels.setState(({ dialog }) => ({ dialog: dialog === 'palette' ? null : 'palette' })),
  toggleSidebar: () => usePanels.setState(({ isSidebarOpen }) => ({ isSidebarOpen: !isSidebarOpen })),
  toggleArchived: () => usePanels.setState(({ showsArchived }) => ({ showsArchived: !showsArchived })),
  largerText: () => resizeText(1),
  smallerText: () => resizeText(-1),
  showStart: () => openChat()?.showStart(),
  focusTranscript: () => document.querySelector<HTMLElement>('[role=log]')?.focus(),
  focusComposer,
  openStreamInspector() {
    const chat = openChat();
    chat?.dispatch({
      type: chat.store.getState().isStreamInspectorOpen ? 'closeStreamInspector' : 'openStreamInspector',
    });
  },
  nextNeedingUser: showNextNeedingUser,
  nextChat: () => showNeighbour('next'),
  previousChat: () => showNeighbour('previous'),
  stop: () => openChat()?.dispatch({ type: 'interruptTurn' }),
  steer() {
    const chat = openChat();
    if (chat)
      submitDraft(
        chat,
        hasCapability(chat.store.getState().agentKind, 'steering') ? 'steerWithDraft' : 'sendMessage',
      );
  },
  focusRequest: onShownChat(({ id }) => focusRequest(id)),
  allow: onShownChat(({ id }) => answererOf(id)('allow')),
  deny: onShownChat(({ id }) => answererOf(id)('deny')),
  renameChat: onShownChat(startRenaming),
  togglePinned: onShownChat(togglePinned),
  toggleChatArchived: onShownChat(toggleArchived),
  deleteChat: onShownChat(deleteChat),
};

export const runCommand = (id: CommandID): void => ACTIONS[id]();

/** The palette covers a request, so it answers only the one that was ready as it opened. */
let answerFromPalette: ((answer: Answer) => void) | undefined;

usePanels.subscribe(({ dialog }, before) => {
  if (dialog === 'palette' && before.dialog !== 'palette') answerFromPalette = answererOf(openChat()?.id);
});

export const runFromPalette = (id: CommandID): void =>
  id === 'allow' || id === 'deny' ? answerFromPalette?.(id) : runCommand(id);
