import { type Command, COMMANDS, type CommandID } from '../../preload/commands.ts';
import { isMac } from '../ipc/bridge.ts';

const MAC_SYMBOLS = { Alt: '⌥', Shift: '⇧', CmdOrCtrl: '⌘' };

export function shortcutLabel(id: CommandID): string {
  const { shortcut = '' }: Command = COMMANDS[id];
  if (!isMac) return shortcut.replace('CmdOrCtrl', 'Ctrl');
  const parts = shortcut.split('+');
  return [
    ...Object.entries(MAC_SYMBOLS).flatMap(([name, symbol]) => (parts.includes(name) ? symbol : [])),
    parts.at(-1)?.replace('Enter', '↩'),
  ].join('');
}

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const parts = shortcut.split('+');
  const key = parts.at(-1);
  return (
    (isMac ? event.metaKey : event.ctrlKey) === parts.includes('CmdOrCtrl') &&
    event.shiftKey === parts.includes('Shift') &&
    event.altKey === parts.includes('Alt') &&
    // With Option held, a Mac reports another character, so the key's place is all there is to go by.
    (event.key.toUpperCase() === key?.toUpperCase() || (event.altKey && event.code === `Key${key}`))
  );
}
