import { app } from 'electron';
import { isAtWork } from '../../preload/needs-user.ts';
import { dismissGuardian } from '../terminal/guardian.ts';
import { endChildren } from '../terminal/run-child.ts';
import type { AppWindow } from '../window/app-window.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What quitting would cut short, or null if nothing. */
function whatWouldEnd({ chats, screens }: Workspace): string | null {
  const working = chats.summaries.filter(isAtWork).length;
  if (working > 0)
    return working === 1 ? 'An agent is still working.' : `${working} agents are still working.`;
  const standing = chats.summaries.find(({ hasStandingWork }) => hasStandingWork);
  if (standing) return `“${standing.title ?? 'New chat'}” has a background task or scheduled work.`;
  return screens.ids.some((id) => id.startsWith('agent/')) ? 'An agent is open in a terminal.' : null;
}

async function confirm(
  window: AppWindow,
  message: string,
  detail: string,
  buttons: [quit: string, stay: string],
): Promise<boolean> {
  return (await window.ask({ type: 'warning', message, detail, buttons, defaultId: 1, cancelId: 1 })) === 0;
}

async function mayEndWork(workspace: Workspace, window: AppWindow): Promise<boolean> {
  const message = whatWouldEnd(workspace);
  const detail = 'Quitting ends that work. The chats are kept, and go on from your next message.';
  return !message || confirm(window, message, detail, ['Quit', 'Keep Working']);
}

async function mayDropUnsaved({ chats }: Workspace, window: AppWindow): Promise<boolean> {
  if (await chats.saveAll()) return true;
  const cause = chats.storageError ?? Object.values(chats.chatStorageErrors)[0];
  const detail = `${cause?.message} If you quit now, the drafts, queued messages and replies from after the last save are lost.`;
  return confirm(window, 'Parley cannot save your latest words.', detail, ['Quit Without Saving', 'Cancel']);
}

/** Makes quitting ask first when it would cut work short or lose what is unsaved, and wait until every process has ended. */
export function manageQuitting(
  workspace: Workspace,
  window: AppWindow,
  logError: (error: unknown) => void,
): void {
  let phase: 'running' | 'asking' | 'ending' | 'ended' = 'running';

  async function end(): Promise<void> {
    if (phase === 'ending' || phase === 'ended') return;
    phase = 'ending';
    await Promise.all([workspace.shutDown().catch(logError), endChildren()]);
    await dismissGuardian();
    phase = 'ended';
    app.quit();
  }

  async function askThenEnd(): Promise<void> {
    phase = 'asking';
    if ((await mayEndWork(workspace, window)) && (await mayDropUnsaved(workspace, window))) await end();
    else if (phase === 'asking') phase = 'running';
  }

  app.on('before-quit', (event) => {
    if (phase === 'ended') return;
    event.preventDefault();
    // Electron ignores a second quit that comes while it is still handling the first.
    if (phase === 'running') setImmediate(() => void askThenEnd());
  });
  // By now the window has closed and saved its state.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workspace.journal
      .close()
      .catch(logError)
      .then(() => app.exit());
  });
  // There is nobody to ask.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void end());

  // Outside macOS an app with no window has no icon either, so it stays only while it has work.
  function quitIfDone(): void {
    if (
      process.platform !== 'darwin' &&
      phase === 'running' &&
      !window.isOpen &&
      !workspace.chats.summaries.some((chat) => isAtWork(chat) || chat.hasStandingWork)
    )
      app.quit();
  }
  app.on('window-all-closed', quitIfDone);
  workspace.chats.on('changed', quitIfDone);
}
