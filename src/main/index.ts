import { join } from 'node:path';
import { toAssistantError } from '@parley/agent-chat';
import { app, Menu, nativeTheme, shell } from 'electron';

import { openDataFolder } from './data-folder.ts';
import { packPaths, pathArguments, unpackPaths } from './desktop/arguments.ts';
import { callForAttention } from './desktop/attention.ts';
import { systemKeychain } from './desktop/keychain.ts';
import { manageQuitting } from './desktop/quit.ts';
import { stayAwakeWhileWorking } from './desktop/stay-awake.ts';
import { errorLog } from './error-log.ts';
import { createHandlers } from './ipc/handlers.ts';
import { serve } from './ipc/serve.ts';
import { startJournal } from './journal/start-journal.ts';
import { endLeftoverRuns } from './terminal/leftovers.ts';
import { AppWindow } from './window/app-window.ts';
import { installMenu } from './window/menu.ts';
import { registerPageScheme, servePage } from './window/page.ts';
import { threadsFor } from './workspace/threads.ts';
import { Workspace } from './workspace/workspace.ts';

const LAUNCH_MS = 150;

const folders = openDataFolder(app.getPath('userData'));
const logError = errorLog(folders.log);

async function start(paths: string[]): Promise<void> {
  process.on('uncaughtException', logError).on('unhandledRejection', logError);
  // Otherwise Electron first builds a menu of its own.
  Menu.setApplicationMenu(null);
  registerPageScheme();

  const window = new AppWindow();
  const opening = Workspace.open({
    folders,
    journal: startJournal(folders.journal, logError),
    threads: threadsFor(folders),
    keychain: systemKeychain,
    label: app.commandLine.getSwitchValue('label') || null,
    push: (push) => window.push(push),
    isWindowInSight: () => window.isInSight,
    logError,
  });
  // If the journal is refused, the window still opens, and every request answers with the reason.
  let refusal: unknown;
  const opened = opening.catch((error: unknown) => void (refusal = error));

  async function openPaths(wanted: readonly string[]): Promise<void> {
    const workspace = await opened;
    for (const path of wanted)
      await workspace
        ?.openPath(path)
        .catch((error: unknown) => window.deliver({ type: 'toast', text: toAssistantError(error).message }));
  }
  async function openAndShow(wanted: readonly string[]): Promise<void> {
    await Promise.all([openPaths(wanted), started]);
    window.show();
  }
  app.on('second-instance', (_event, _argv, _folder, data) => void openAndShow(unpackPaths(data)));
  app.on('activate', () => void openAndShow([]));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void openAndShow([path]);
  });

  const started = Promise.all([opened, app.whenReady(), openPaths(paths)]).then(([workspace]) => {
    servePage(join(import.meta.dirname, '../renderer'));
    const revealData = (): void => shell.showItemInFolder(folders.journal);
    serve({ ...(workspace && createHandlers(workspace, window)), revealData }, refusal, (event) =>
      window.isOwnPage(event),
    );
    if (workspace) connect(workspace, window);
    window.show();
    installMenu(
      (id) => {
        window.show();
        window.deliver({ type: 'command', id });
      },
      () => window.push({ type: 'redo' }),
    );
  });
  await Promise.all([started, endLeftoverRuns(folders.runs)]);
}

function connect(workspace: Workspace, window: AppWindow): void {
  const { preferences, chats } = workspace;
  nativeTheme.themeSource = workspace.settings.theme;
  window.state = preferences.get('window');
  window.on('moved', (state) => void preferences.set('window', state).catch(logError));
  window.on('focus', () => void workspace.markShownAsRead());
  window.on('closed', () => workspace.detachAll());
  // Not before the window has drawn its first chat.
  window.once('listening', () =>
    setTimeout(() => {
      workspace.environments.encryptPlainValues().catch(logError);
      workspace.library.scan();
      workspace.tidyCheckpoints().catch(logError);
      window.on('focus', () => workspace.library.scan());
    }, LAUNCH_MS),
  );
  manageQuitting(workspace, window, logError);
  stayAwakeWhileWorking(chats);
  callForAttention(workspace, (id) => {
    void workspace.reveal(id);
    window.show();
  });
}

const paths = pathArguments(process.argv, process.defaultApp === true);
if (app.requestSingleInstanceLock(packPaths(paths))) start(paths).catch(logError);
else app.exit();
