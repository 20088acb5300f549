import type { SessionID } from '@parley/agent-chat';
import type { TerminalID } from '../../preload/terminal.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { askToConfirm } from '../ui/confirm.tsx';
import { usePanels } from '../workspace/panels.ts';
import { useWorkspace } from '../workspace/store.ts';

export const useIsTerminalOpen = (id: TerminalID): boolean =>
  useWorkspace(({ terminals }) => terminals.includes(id));

export function toggleShell(chatID: SessionID): void {
  const { hiddenShells } = usePanels.getState();
  const isShown =
    useWorkspace.getState().terminals.includes(`shell/${chatID}`) && !hiddenShells.includes(chatID);
  usePanels.setState({
    hiddenShells: isShown ? [...hiddenShells, chatID] : hiddenShells.filter((id) => id !== chatID),
  });
  if (!isShown) tell('openShell', { chatID });
}

async function switchAsking(
  action: string,
  attempt: (mayEndWork: boolean) => Promise<boolean>,
): Promise<void> {
  if (await attempt(false)) return;
  const text =
    'Only one process can have this conversation, so switching ends the agent that has it now, along with its turn, its background tasks and any server that it left running.';
  if (await askToConfirm({ title: 'The agent is still at work', text, action })) await attempt(true);
}

/** `command` is run there at once. */
export function openAsTerminal(chatID: SessionID, command: string | null = null): void {
  switchAsking('End it and open as terminal', (mayEndWork) =>
    request('openAsTerminal', { chatID, command, mayEndWork }),
  ).catch(reportFailure);
}

export function openAsChat(chatID: SessionID): void {
  switchAsking('End it and open as chat', (mayEndWork) =>
    request('openAsChat', { chatID, mayEndWork }),
  ).catch(reportFailure);
}
