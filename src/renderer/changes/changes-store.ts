import { create } from 'zustand';
import type { Scope } from '../../preload/changes.ts';
import type { Restored, RestoreTarget } from '../../preload/restore.ts';
import { attachText } from '../attachments/attach.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { countOf, nameSome, relativeTo } from '../ui/format.ts';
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

/** `expected` are the files that were ticked in the dialog. */
export function reportRestore(chat: OpenChat, { at, paths }: Restored, expected: readonly string[]): void {
  const left = [...new Set(expected).difference(new Set(paths))].map((path) => relativeTo(chat.folder, path));
  const trouble = left.length > 0 ? ` Skipped, because they changed meanwhile: ${nameSome(left)}.` : '';
  function undo(): void {
    showChat(chat.id);
    askToUndo(at);
  }
  refreshChanges();
  if (paths.length + left.length === 0) return;
  showToast({
    text: `Restored ${countOf(paths.length, 'file')}.${trouble}`,
    ...(paths.length > 0 && { action: { label: 'Undo', run: undo } }),
  });
}

useWorkspace.subscribe(({ shownChatID }, before) => {
  if (shownChatID !== before.shownChatID) useChanges.setState({ scope: null, asking: null });
});

/** The agent would otherwise go on believing that its edits stand. */
export function noteRestore(chat: OpenChat, { paths: files }: Restored): void {
  const paths = files.slice(0, MAX_NOTED).map((path) => relativeTo(chat.folder, path));
  const text = `I restored ${countOf(files.length, 'file')} to another version:\n${paths.join('\n')}${files.length > MAX_NOTED ? '\n…' : ''}`;
  if (files.length > 0 && chat.store.getState().lastTurnID) attachText(chat, { type: 'text', text });
}
