import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { BrowserWindow, dialog, type IpcMainInvokeEvent, Menu, nativeTheme, screen } from 'electron';
import { PUSH_CHANNEL } from '../../preload/channels.ts';
import type { Push } from '../../preload/contract.ts';
import type { WindowState } from '../workspace/preferences.ts';
import { showEditMenu } from './menu.ts';
import { PAGE_URL } from './page.ts';

const DEFAULT_SIZE = { width: 1180, height: 820 };
const SAVE_DELAY_MS = 250;
/** A page that dies again this soon would otherwise reload for ever. */
const CRASH_LOOP_MS = 3000;

/** Parley's one window, which may be closed while the app goes on. */
export class AppWindow extends EventEmitter<{
  focus: [];
  listening: [];
  closed: [];
  moved: [state: WindowState];
}> {
  /** Where the window opens. */
  state: WindowState | null = null;

  #window: BrowserWindow | null = null;
  #lastCrashAt = 0;
  #isListening = false;
  #undelivered: Push[] = [];

  get isOpen(): boolean {
    return this.#window !== null;
  }

  get isInSight(): boolean {
    return this.#window?.isFocused() ?? false;
  }

  show(): void {
    if (!this.#window) return this.#create();
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
  }

  push(push: Push): void {
    const contents = this.#window?.webContents;
    if (contents && !contents.isCrashed()) contents.send(PUSH_CHANNEL, push);
  }

  /** Unlike a change of state, which a new page reads for itself, this waits for a page to hear it. */
  deliver(push: Push): void {
    if (this.#isListening) this.push(push);
    else this.#undelivered.push(push);
  }

  pageIsListening(): void {
    this.#isListening = true;
    this.emit('listening');
    for (const push of this.#undelivered.splice(0)) this.push(push);
  }

  isOwnPage({ senderFrame }: IpcMainInvokeEvent): boolean {
    return (
      senderFrame !== null &&
      senderFrame === this.#window?.webContents.mainFrame &&
      senderFrame.url === PAGE_URL
    );
  }

  /** On macOS a message box with no window blocks main, and with it every agent's output. */
  async ask(options: Electron.MessageBoxOptions): Promise<number | undefined> {
    this.show();
    return this.#window ? (await dialog.showMessageBox(this.#window, options)).response : undefined;
  }

  showMenu(items: Electron.MenuItemConstructorOptions[]): void {
    if (this.#window) Menu.buildFromTemplate(items).popup({ window: this.#window });
  }

  async pickFolder(): Promise<string | undefined> {
    if (!this.#window) return undefined;
    const { filePaths } = await dialog.showOpenDialog(this.#window, {
      buttonLabel: 'Open',
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0];
  }

  async pickTranscripts(): Promise<string[]> {
    if (!this.#window) return [];
    const { filePaths } = await dialog.showOpenDialog(this.#window, {
      filters: [{ name: 'Transcripts', extensions: ['jsonl', 'json', 'zst'] }],
      properties: ['openFile', 'multiSelections', 'showHiddenFiles'],
    });
    return filePaths;
  }

  async pickFileToSave(defaultPath: string): Promise<string | undefined> {
    return this.#window ? (await dialog.showSaveDialog(this.#window, { defaultPath })).filePath : undefined;
  }

  #create(): void {
    const window = new BrowserWindow({
      ...boundsOnScreen(this.state),
      minWidth: 480,
      minHeight: 420,
      title: 'Parley',
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1c1e' : '#ffffff',
      ...(process.platform === 'darwin' && {
        titleBarStyle: 'hiddenInset',
        trafficLightPosition: { x: 16, y: 16 },
      }),
      webPreferences: {
        preload: join(import.meta.dirname, '../preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: process.platform === 'darwin',
      },
    });
    if (this.state?.isMaximized) window.maximize();
    if (this.state?.isFullScreen) window.setFullScreen(true);
    this.#window = window;
    this.#followState(window);

    window.on('focus', () => this.emit('focus'));
    window.on('closed', () => {
      this.#window = null;
      this.#isListening = false;
      this.emit('closed');
    });
    window.webContents.on('context-menu', (_, target) => showEditMenu(window, target));
    window.webContents.on('render-process-gone', () => this.#reloadAfterCrash(window));
    void window.loadURL(PAGE_URL).catch(() => {}); // Closing the window during the load rejects.
  }

  #followState(window: BrowserWindow): void {
    let timer: NodeJS.Timeout | undefined;
    const save = (): void => {
      clearTimeout(timer);
      if (window.isDestroyed()) return;
      this.state = {
        ...window.getNormalBounds(),
        isMaximized: window.isMaximized(),
        isFullScreen: window.isFullScreen(),
      };
      this.emit('moved', this.state);
    };
    const saveSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_DELAY_MS);
    };
    window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
  }

  #reloadAfterCrash(window: BrowserWindow): void {
    const delay = Date.now() - this.#lastCrashAt < CRASH_LOOP_MS ? CRASH_LOOP_MS : 0;
    this.#lastCrashAt = Date.now() + delay;
    setTimeout(() => window.isDestroyed() || window.webContents.reload(), delay);
  }
}

/** The display that the window was on may have been unplugged. */
function boundsOnScreen(state: WindowState | null): Partial<Electron.Rectangle> {
  if (!state) return DEFAULT_SIZE;
  const area = screen.getDisplayMatching(state).workArea;
  const [width, height] = [Math.min(state.width, area.width), Math.min(state.height, area.height)];
  return {
    width,
    height,
    x: Math.max(area.x, Math.min(state.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(state.y, area.y + area.height - height)),
  };
}
