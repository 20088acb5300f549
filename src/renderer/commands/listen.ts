import { hasWork } from '@parley/agent-chat';
import { COMMAND_LIST, type CommandID } from '../../preload/commands.ts';
import { useShownChat } from '../chat/shown-chat.ts';
import { closeFind, useFind } from '../find/find-store.ts';
import { onPush } from '../ipc/bridge.ts';
import { useLoading } from '../workspace/store.ts';
import { runCommand } from './run-command.ts';
import { matchesShortcut } from './shortcuts.ts';

/** Holding a key down must not answer one request after another. */
const REPEATABLE = new Set<CommandID>([
  'nextChat',
  'previousChat',
  'findNext',
  'findPrevious',
  'largerText',
  'smallerText',
]);

const DOUBLE_PRESS_MS = 600;
let lastIdleEscapeAt = -Infinity;

/** Esc is also pressed just to leave a place, so it stops a turn but never the background tasks that outlive one. */
function meaningOfEscape({ target: pressedIn, timeStamp, repeat }: KeyboardEvent): CommandID | undefined {
  const target = pressedIn as Element;
  if (target.closest('[role=menu]') || document.querySelector('dialog[open]')) return undefined;
  if (useFind.getState().chatID) {
    closeFind();
    return 'focusComposer';
  }
  if (target.closest('aside, form')) return 'focusComposer';
  const state = useShownChat.getState().chat?.store.getState();
  // Pressing twice to be sure that a turn stops must not offer to rewind it.
  const isIdle = state && !hasWork(state) && state.inputDraft === '' && !repeat;
  const isSecond = isIdle && timeStamp - lastIdleEscapeAt < DOUBLE_PRESS_MS;
  lastIdleEscapeAt = isIdle && !isSecond ? timeStamp : -Infinity;
  if (isSecond) return 'editLastPrompt';
  return state?.openTurn || state?.backgroundTasks.length === 0 ? 'stop' : undefined;
}

/** A field that keeps its own history takes the event. */
function redo(): void {
  const event = new InputEvent('beforeinput', { inputType: 'historyRedo', cancelable: true });
  // oxlint-disable-next-line typescript/no-deprecated -- it has no replacement
  if (document.activeElement?.dispatchEvent(event)) document.execCommand('redo');
}

/** Runs commands from the native menu and from the keyboard. */
export function listenForCommands(): void {
  onPush((push) => {
    if (push.type === 'command') runCommand(push.id);
    else if (push.type === 'redo') redo();
  });

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    const id =
      event.key === 'Escape'
        ? meaningOfEscape(event)
        : COMMAND_LIST.find(([, { shortcut }]) => shortcut && matchesShortcut(event, shortcut))?.[0];
    if (!id || !useLoading.getState().isLoaded) return;
    // This also keeps the native menu from running the command a second time.
    event.preventDefault();
    if (!event.repeat || REPEATABLE.has(id)) runCommand(id);
  });
}
