import type { Capability } from '@parley/agent-chat/agents';

export interface Command {
  readonly title: string;
  readonly menu: 'App' | 'File' | 'Find' | 'View' | 'Chat';
  /** In Electron's accelerator syntax. */
  readonly shortcut?: string;
  /** It is offered only in a chat whose agent has this. */
  readonly needs?: Capability;
}

/** The native menu, the keyboard shortcuts and the palette are all made from this table. */
export const COMMANDS = {
  openSettings: { title: 'Settings…', menu: 'App', shortcut: 'CmdOrCtrl+,' },
  newChat: { title: 'New Chat', menu: 'File', shortcut: 'CmdOrCtrl+N' },
  openFolder: { title: 'Open Folder…', menu: 'File', shortcut: 'CmdOrCtrl+O' },
  openTranscript: { title: 'Open Transcript…', menu: 'File' },
  exportMarkdown: { title: 'Export as Markdown…', menu: 'File' },
  exportJSONL: { title: 'Export as JSONL…', menu: 'File' },
  find: { title: 'Find in Chat…', menu: 'Find', shortcut: 'CmdOrCtrl+F' },
  findNext: { title: 'Find Next', menu: 'Find', shortcut: 'CmdOrCtrl+G' },
  findPrevious: { title: 'Find Previous', menu: 'Find', shortcut: 'CmdOrCtrl+Shift+G' },
  search: { title: 'Search All Chats…', menu: 'Find', shortcut: 'CmdOrCtrl+Shift+F' },
  outline: { title: 'Go to Prompt…', menu: 'Find', shortcut: 'CmdOrCtrl+Shift+O' },
  toggleChanges: { title: 'Show or Hide Changes', menu: 'View', shortcut: 'CmdOrCtrl+D' },
  toggleShell: { title: 'Show or Hide Shell', menu: 'View', shortcut: 'CmdOrCtrl+T' },
  openPalette: { title: 'Go to Chat or Command…', menu: 'View', shortcut: 'CmdOrCtrl+K' },
  toggleSidebar: { title: 'Show or Hide Sidebar', menu: 'View', shortcut: 'CmdOrCtrl+B' },
  toggleArchived: { title: 'Show or Hide Archived Chats', menu: 'View' },
  largerText: { title: 'Larger Text', menu: 'View', shortcut: 'CmdOrCtrl+=' },
  smallerText: { title: 'Smaller Text', menu: 'View', shortcut: 'CmdOrCtrl+-' },
  showStart: { title: 'Go to First Message', menu: 'View' },
  focusTranscript: { title: 'Go to Transcript', menu: 'View', shortcut: 'CmdOrCtrl+Shift+L' },
  focusComposer: { title: 'Go to Composer', menu: 'View', shortcut: 'CmdOrCtrl+L' },
  openStreamInspector: { title: 'Stream Inspector', menu: 'View', shortcut: 'CmdOrCtrl+Alt+R' },
  nextNeedingUser: { title: 'Next Chat That Needs You', menu: 'Chat', shortcut: 'CmdOrCtrl+J' },
  nextChat: { title: 'Next Chat', menu: 'Chat', shortcut: 'CmdOrCtrl+]' },
  previousChat: { title: 'Previous Chat', menu: 'Chat', shortcut: 'CmdOrCtrl+[' },
  stop: { title: 'Stop', menu: 'Chat', shortcut: 'CmdOrCtrl+.' },
  steer: { title: 'Steer Now', menu: 'Chat', shortcut: 'CmdOrCtrl+Shift+Enter', needs: 'steering' },
  focusRequest: { title: 'Go to Request', menu: 'Chat', shortcut: 'CmdOrCtrl+Shift+A' },
  allow: { title: 'Allow Request', menu: 'Chat', shortcut: 'CmdOrCtrl+Shift+Y' },
  deny: { title: 'Deny Request', menu: 'Chat', shortcut: 'CmdOrCtrl+Shift+N' },
  openAsTerminal: {
    title: 'Open as Terminal',
    menu: 'Chat',
    shortcut: 'CmdOrCtrl+Shift+T',
    needs: 'terminal',
  },
  openAsChat: { title: 'Open as Chat', menu: 'Chat', shortcut: 'CmdOrCtrl+Shift+D', needs: 'terminal' },
  handOff: { title: 'Continue with…', menu: 'Chat' },
  editLastPrompt: { title: 'Edit Last Prompt…', menu: 'Chat' },
  renameChat: { title: 'Rename Chat', menu: 'Chat' },
  togglePinned: { title: 'Pin or Unpin Chat', menu: 'Chat' },
  toggleChatArchived: { title: 'Archive or Unarchive Chat', menu: 'Chat' },
  deleteChat: { title: 'Delete Chat', menu: 'Chat' },
} as const satisfies Record<string, Command>;

export type CommandID = keyof typeof COMMANDS;

export const COMMAND_LIST = Object.entries(COMMANDS) as [CommandID, Command][];
