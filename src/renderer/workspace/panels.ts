import type { TurnID } from '@parley/agent-chat';
import type { SessionID } from '@parley/agent-chat';
import { create } from 'zustand';

interface Panels {
  readonly dialog: 'palette' | 'settings' | 'search' | 'outline' | 'handOff' | null;
  /** The chats whose shell runs on out of sight. */
  readonly hiddenShells: readonly SessionID[];
  /** The turn that the user is about to go back to. */
  readonly rewindTurnID: TurnID | null;
  readonly isSidebarOpen: boolean;
  readonly showsArchived: boolean;
  readonly isRenaming: boolean;
  readonly chatMenu: { readonly chatID: SessionID; readonly anchor: DOMRect } | null;
}

/** Below this the sidebar covers the chat, as sidebar.module.css says too. */
export const isWindowNarrow = (): boolean => innerWidth < 720;

/** What is open around the chat. */
export const usePanels = create<Panels>(() => ({
  dialog: null,
  hiddenShells: [],
  rewindTurnID: null,
  isSidebarOpen: !isWindowNarrow(),
  showsArchived: false,
  isRenaming: false,
  chatMenu: null,
}));

let wasNarrow = isWindowNarrow();
addEventListener('resize', () => {
  if (wasNarrow === isWindowNarrow()) return;
  wasNarrow = !wasNarrow;
  usePanels.setState({ isSidebarOpen: !wasNarrow });
});

/** A dialog tells of its closing a moment late, by when another may have opened. */
export function closeDialog(which: NonNullable<Panels['dialog']>): void {
  if (usePanels.getState().dialog === which) usePanels.setState({ dialog: null });
}
