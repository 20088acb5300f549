import { powerSaveBlocker } from 'electron';
import type { Chats } from '../chats/chats.ts';

/** Keeps the machine from sleeping while any agent works. The display may still turn off. */
export function stayAwakeWhileWorking(chats: Chats): void {
  let blocker: number | null = null;
  function update(): void {
    const isWorking = chats.summaries.some(({ activity }) => activity === 'working');
    if (isWorking) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }
  chats.on('changed', update).on('removed', update);
}
