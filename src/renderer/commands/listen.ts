import { COMMAND_LIST, type CommandID } from '../../preload/commands.ts';
import { onPush } from '../ipc/bridge.ts';
import { useLoading } from '../workspace/store.ts';
import { runCommand } from './run-command.ts';
import { matchesShortcut } from './shortcuts.ts';

/** Holding a key down must not answer one request after another. */
const REPEATABLE = new Set<CommandID>(['nextChat', 'previousChat', 'largerText', 'smallerText']);

function runWhenLoaded(id: CommandID): void {
  if (useLoading.getState().isLoaded) return runCommand(id);
  const stop = useLoading.subscribe(({ isLoaded }) => {
    stop();
    if (isLoaded) runCommand(id);
  });
}

/** Runs commands from the native menu and from the keyboard. */
export function listenForCommands(): void {
  onPush((push) => {
    if (push.type === 'command') runWhenLoaded(push.id);
  });

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    const isEscape =
      event.key === 'Escape' &&
      !(event.target as Element).closest('dialog, [role=menu]') &&
      !document.querySelector('dialog[open]');
    const id = isEscape
      ? 'stop'
      : COMMAND_LIST.find(([, { shortcut }]) => shortcut && matchesShortcut(event, shortcut))?.[0];
    if (!id) return;
    // This also keeps the native menu from running the command a second time.
    event.preventDefault();
    if (!event.repeat || REPEATABLE.has(id)) runWhenLoaded(id);
  });
}
