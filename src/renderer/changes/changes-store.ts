import type { SessionID } from '@parley/agent-chat';
import { create } from 'zustand';
import type { RestoreTarget, Scope } from '../../preload/changes.ts';
import type { RestorePreview } from '../../preload/changes.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { countOf, relativeTo } from '../ui/format.ts';
import { showToast } from '../ui/toasts.tsx';
import { showChat, useWorkspace } from '../workspace/store.ts';

const MAX_NOTED = 50;

interface ChangesState {
  readonly isOpen: boolean;
  /** Null follows the chat's last turn. */
  readonly scope: Scope | null;
  readonly isSplit: boolean;
  /** Goes up when Parley itself has changed the files or the repository. */
  readonly version: number;
  /** The restore that waits for the user's word. */
  readonly asking: { readonly title: string; readonly action: string; readonly target: RestoreTarget } | null;
}

export const useChanges = create<ChangesState>(() => ({
  isOpen: false,
  scope: null,
  isSplit: false,
  version: 0,
  asking: null,
}));

export const showChanges = (scope: Scope | null): void => useChanges.setState({ isOpen: true, scope });
export const refreshChanges = (): void => useChanges.setState(({ version }) => ({ version: version + 1 }));

export const askToUndo = (at: number): void =>
  useChanges.setState({
    asking: {
      title: 'Undo the restore?',
      action: 'Undo the restore',
      target: { type: 'scope', scope: { type: 'restore', at }, paths: null },
    },
  });

export async function restoreFiles(
  chatID: SessionID,
  target: RestoreTarget,
  { files }: RestorePreview,
): Promise<void> {
  const { at, left } = await request('restore', {
    chatID,
    target,
    paths: files.map(({ path }) => path),
  }).finally(refreshChanges);
  const trouble = left.length > 0 ? ` Left alone, since that could not be undone: ${left.join(', ')}.` : '';
  function undo(): void {
    showChat(chatID);
    askToUndo(at);
  }
  showToast({
    text: `Restored ${countOf(files.length - left.length, 'file')}.${trouble}`,
    action: { label: 'Undo', run: undo },
  });
}

useWorkspace.subscribe(({ shownChatID }, before) => {
  if (shownChatID !== before.shownChatID) useChanges.setState({ scope: null, asking: null });
});

/** The agent would otherwise go on believing that its edits stand. */
export function noteRestore(chat: OpenChat, { root, files }: RestorePreview): void {
  const paths = files.slice(0, MAX_NOTED).map(({ path }) => relativeTo(chat.folder, `${root}/${path}`));
  const text = `I restored ${countOf(files.length, 'file')} to another version:\n${paths.join('\n')}${files.length > MAX_NOTED ? '\n…' : ''}`;
  if (chat.store.getState().lastTurnID) chat.attach({ type: 'text', text });
}
