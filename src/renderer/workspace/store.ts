import { type AgentKind, type AssistantError, type SessionID, toAssistantError } from '@parley/agent-chat';
import type { AgentProfile } from '@parley/agent-chat/agents';
import { create } from 'zustand';
import type { Push, Workspace } from '../../preload/contract.ts';
import type { Settings } from '../../preload/settings.ts';
import { firstWorkspace, onPush, request, startHearing } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { showToast } from '../ui/toasts.tsx';

/** Main's workspace, mirrored. Nothing reads it until `useLoading` says that it has arrived. */
export const useWorkspace = create<Workspace>(() => ({}) as Workspace);

export const useLoading = create<{ isLoaded: boolean; error: AssistantError | null }>(() => ({
  isLoaded: false,
  error: null,
}));

export async function loadWorkspace(): Promise<void> {
  try {
    useWorkspace.setState(await firstWorkspace());
    useLoading.setState({ isLoaded: true });
    onPush(apply);
    startHearing();
  } catch (error) {
    useLoading.setState({ error: toAssistantError(error) });
  }
}

function apply(push: Push): void {
  const { chats } = useWorkspace.getState();
  if (push.type === 'workspaceChanged') useWorkspace.setState(push.change);
  else if (push.type === 'chatChanged')
    useWorkspace.setState({ chats: [...chats.filter(({ id }) => id !== push.summary.id), push.summary] });
  else if (push.type === 'chatRemoved')
    useWorkspace.setState({ chats: chats.filter(({ id }) => id !== push.chatID) });
  else if (push.type === 'toast') showToast({ text: push.text });
}

export const selectShownChat = ({ chats, shownChatID }: Workspace) =>
  chats.find(({ id }) => id === shownChatID);

/** Why the shown chat cannot be saved. */
export const selectStorageError = ({
  storageError,
  chatStorageErrors,
  shownChatID,
}: Workspace): AssistantError | null =>
  storageError ?? (shownChatID && chatStorageErrors[shownChatID]) ?? null;

export function showChat(chatID: SessionID | null): void {
  useWorkspace.setState({ shownChatID: chatID });
  tell('showChat', { chatID });
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  const before = useWorkspace.getState().settings;
  const settings = { ...before, ...change };
  useWorkspace.setState({ settings });
  try {
    await request('saveSettings', { settings });
  } catch (error) {
    useWorkspace.setState({ settings: before });
    throw error;
  }
}

export const useAgentProfile = (kind: AgentKind): AgentProfile | undefined =>
  useWorkspace(({ agents }) => agents.find((agent) => agent.kind === kind));
