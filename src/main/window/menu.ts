import {
  type BrowserWindow,
  type ContextMenuParams,
  Menu,
  type MenuItemConstructorOptions as Item,
} from 'electron';
import { type Command, COMMAND_LIST, type CommandID } from '../../preload/commands.ts';

const SEPARATOR: Item = { type: 'separator' };

export function installMenu(run: (id: CommandID) => void, redo: () => void): void {
  const itemsOf = (menu: Command['menu']): Item[] =>
    COMMAND_LIST.filter(([, command]) => command.menu === menu).map(([id, { title, shortcut }]) => ({
      id,
      label: title,
      accelerator: shortcut,
      click: () => run(id),
    }));
  const macOnly: Item[] =
    process.platform === 'darwin'
      ? [
          { role: 'services' },
          SEPARATOR,
          { role: 'hide' },
          { role: 'hideOthers' },
          { role: 'unhide' },
          SEPARATOR,
        ]
      : [];

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      {
        label: 'Parley',
        submenu: [{ role: 'about' }, SEPARATOR, ...itemsOf('App'), SEPARATOR, ...macOnly, { role: 'quit' }],
      },
      { label: 'File', submenu: [...itemsOf('File'), SEPARATOR, { role: 'close' }] },
      // On macOS, copy and paste work only through this menu.
      {
        label: 'Edit',
        submenu: [
          { role: 'undo' },
          // The role does nothing in the composer, which keeps its own history.
          { id: 'redo', label: 'Redo', accelerator: 'CmdOrCtrl+Shift+Z', click: redo },
          SEPARATOR,
          { role: 'cut' },
          { role: 'copy' },
          { role: 'paste' },
          { role: 'pasteAndMatchStyle' },
          { role: 'delete' },
          { role: 'selectAll' },
        ],
      },
      { label: 'Find', submenu: itemsOf('Find') },
      {
        label: 'View',
        submenu: [...itemsOf('View'), SEPARATOR, { role: 'reload' }, { role: 'togglefullscreen' }],
      },
      { label: 'Chat', submenu: itemsOf('Chat') },
      { role: 'windowMenu' },
    ]),
  );
}

export function showEditMenu(
  window: BrowserWindow,
  { isEditable, selectionText, dictionarySuggestions }: ContextMenuParams,
): void {
  if (!isEditable && !selectionText) return;
  const corrections = dictionarySuggestions.map((word): Item => ({
    label: word,
    click: () => window.webContents.replaceMisspelling(word),
  }));
  const editing: Item[] = isEditable
    ? [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }]
    : [{ role: 'copy' }];
  Menu.buildFromTemplate([...corrections, SEPARATOR, ...editing, { role: 'selectAll' }]).popup({ window });
}
