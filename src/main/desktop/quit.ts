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

async function confirmQuit(window: AppWindow, message: string): Promise<boolean> {
  const response = await window.ask({
    type: 'warning',
    message,
    detail: 'Quitting ends that work. The chats are kept, and go on from your next message.',
    buttons: ['Quit', 'Keep Working'],
    defaultId: 1,
    cancelId: 1,
  });
  return response === 0;
}

/** Makes quitting ask first when it would cut work short, and wait until every process has ended. */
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
    const message = whatWouldEnd(workspace);
    if (!message || (await confirmQuit(window, message))) await end();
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
