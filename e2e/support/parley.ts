import { once } from 'node:events';
import { _electron, type ElectronApplication, expect, type Locator, type Page } from '@playwright/test';
import { APP_ARGUMENTS, ELECTRON_PATH } from '../../scripts/run-app.ts';
import { identity } from '../../src/main/terminal/process-family.ts';
import { listProcesses, type ProcessRow, withDescendants } from '../../src/main/terminal/process-table.ts';
import { DISPLAY_ENVIRONMENT } from './display-environment.ts';
import { LaunchProcesses } from './launch-processes.ts';
import type { Scratch } from './scratch.ts';

/** The built app in real Electron, as a user meets it. */
export class Parley {
  app!: ElectronApplication;
  page!: Page;
  /** Uncaught errors and console errors from the page, over all launches. */
  readonly errors: string[] = [];
  /** What was still running at the moment that a launch had quit. */
  readonly leftAtExit: string[] = [];
  readonly #launches: LaunchProcesses[] = [];
  readonly #scratch: Scratch;
  readonly #seen = new Set<string>();
  #exited: Promise<unknown> | null = null;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  get env(): Record<string, string> {
    return { ...DISPLAY_ENVIRONMENT, ...this.#scratch.env };
  }

  get arguments(): string[] {
    return [...APP_ARGUMENTS, `--user-data-dir=${this.#scratch.data}`];
  }

  async launch(...args: string[]): Promise<void> {
    const processes = new LaunchProcesses();
    this.#launches.push(processes);
    this.app = await _electron.launch({
      executablePath: ELECTRON_PATH,
      args: [...this.arguments, ...args],
      env: { ...this.env, ...processes.mark },
      colorScheme: null,
      chromiumSandbox: true,
    });
    processes.app = this.app.process();
    this.#exited = once(this.app.process(), 'exit')
      .then(async ([, signal]) => {
        // After a kill the clean-up is the guardian's, and takes a moment.
        if (signal !== 'SIGKILL') this.leftAtExit.push(...(await processes.list()));
      })
      .finally(() => (this.#exited = null));
    this.use(await this.app.firstWindow());
  }

  use(page: Page): void {
    this.page = page;
    page.setDefaultTimeout(15_000);
    page.on('pageerror', (error) => this.errors.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /** Launches on the scratch project, and trusts it. */
  async open(...args: string[]): Promise<void> {
    await this.launch(this.#scratch.project, ...args);
    await this.button('Trust folder').click();
    await expect(this.button('Trust folder')).toBeHidden();
  }

  /** SIGTERM quits without asking. SIGKILL is a crash. */
  async end(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (!this.#exited) return;
    const app = this.app.process();
    // Noted now, while their parentage can be seen.
    await this.processes();
    app.kill(signal);
    await this.exited();
  }

  /** Quits as the menu does, and resolves to the question that was asked. */
  quitAnswering(label: string): Promise<string> {
    return this.app.evaluate(
      ({ app, dialog }, answer) =>
        new Promise<string>((resolve) => {
          const showMessageBox = async (_: unknown, { message, buttons }: Electron.MessageBoxOptions) => {
            resolve(message);
            return { response: buttons?.indexOf(answer) };
          };
          Object.assign(dialog, { showMessageBox });
          app.quit();
        }),
      label,
    );
  }

  async exited(): Promise<void> {
    await this.#exited;
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.end(signal);
    await this.launch();
    await expect(this.message).toBeVisible();
  }

  get message(): Locator {
    return this.page.getByRole('textbox', { name: 'Message' });
  }

  get transcript(): Locator {
    return this.page.getByRole('log', { name: 'Transcript' });
  }

  get chats(): Locator {
    return this.page.getByRole('navigation', { name: 'Chats', exact: true });
  }

  get status(): Locator {
    return this.page.getByRole('region', { name: 'Status' });
  }

  get request(): Locator {
    return this.page.getByRole('region', { name: 'Request' });
  }

  get alert(): Locator {
    return this.page.getByRole('alert');
  }

  /** The paragraphs of the prompts and replies. */
  get words(): Locator {
    return this.transcript.locator('[data-type=prompt] [dir], [data-type=markdown] p');
  }

  get screen(): Locator {
    return this.page.locator('.xterm-rows');
  }

  get spinners(): Locator {
    return this.page.locator('[data-spinner]');
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  option(name: 'Permissions' | 'Model' | 'Effort'): Locator {
    return this.page.getByRole('combobox', { name, exact: true });
  }

  clipboard(): Promise<string> {
    return this.app.evaluate(({ clipboard }) => clipboard.readText());
  }

  async chooseFromMenu(id: string): Promise<void> {
    await this.app.evaluate(
      ({ Menu }, item) => void Menu.getApplicationMenu()?.getMenuItemById(item)?.click(),
      id,
    );
  }

  /** The system's file dialogs cannot be driven, so they answer with this path. */
  async answerFileDialogs(path: string): Promise<void> {
    await this.app.evaluate(({ dialog }, filePath) => {
      const answer = async () => ({ canceled: false, filePath, filePaths: [filePath] });
      Object.assign(dialog, { showOpenDialog: answer, showSaveDialog: answer });
    }, path);
  }

  async changeSettings(
    edit: (field: (label: string) => Locator, dialog: Locator) => Promise<unknown>,
  ): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+,');
    const dialog = this.page.getByRole('dialog', { name: 'Settings' });
    await edit((label) => dialog.getByLabel(label, { exact: true }), dialog);
    await this.page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
    await this.saved();
  }

  async send(text: string): Promise<void> {
    await this.message.fill(text);
    await this.message.press('Enter');
  }

  /** Sends a prompt and waits until the reply holds `expected` and the turn is over. */
  async converse(text: string, expected: string): Promise<void> {
    await this.send(text);
    await expect(this.transcript).toContainText(expected);
    await expect(this.status).toContainText('Ready');
  }

  async typeInTerminal(text: string): Promise<void> {
    await this.page.keyboard.type(text, { delay: 40 });
    // An agent takes an Enter that comes with the text for part of a paste.
    await expect(this.screen).toContainText(text);
    await this.page.keyboard.press('Enter');
  }

  async newChat(): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+n');
    await expect(this.page.getByRole('heading', { name: /^What shall we do/ })).toBeVisible();
  }

  /** Waits until the journal has answered all that the window has asked of it so far. */
  async saved(): Promise<void> {
    await this.page.evaluate(`parley.request('fullOutput', { chatID: '', toolCallID: '' })`);
  }

  /** Goes through the system's clipboard, as a user's paste does. */
  async paste(text: string): Promise<void> {
    await this.message.focus();
    await this.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
    await this.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.webContents.paste());
  }

  async resize(width: number, height: number): Promise<void> {
    // macOS keeps a window within its screen.
    const fitted = await this.app.evaluate(
      ({ BrowserWindow, screen }, size) => {
        const own = Math.min(size.width, screen.getPrimaryDisplay().workAreaSize.width);
        BrowserWindow.getAllWindows()[0]?.setContentSize(own, size.height);
        return own;
      },
      { width, height },
    );
    await this.page.waitForFunction((wanted) => innerWidth === wanted, fitted);
  }

  /** The command of every process that any launch has started and that still runs. */
  async processes(command = /./): Promise<string[]> {
    const lists = await Promise.all(this.#launches.map((launch) => launch.list()));
    return lists.flat().filter((text) => command.test(text));
  }

  /** Every process that an agent of this test started or is, known by the scratch home that it inherited. */
  async agentProcesses(command = /./): Promise<ProcessRow[]> {
    const table = await listProcesses();
    const isMarked = (text: string): boolean =>
      text.includes(`HOME=${this.#scratch.home}`) && text.includes('PARLEY_OWNER=');
    // macOS hides the environment of its own programs, so descendants are remembered too.
    const own = [
      ...withDescendants(
        table,
        table.filter((row) => isMarked(row.commandAndEnvironment) || this.#seen.has(identity(row))),
      ),
    ];
    for (const row of own) this.#seen.add(identity(row));
    return own.filter((row) => command.test(row.commandAndEnvironment));
  }

  /** The programs that Parley itself has started. */
  async agentPIDs(command = /./): Promise<number[]> {
    return (await this.agentProcesses(command))
      .filter(({ parentPID }) => parentPID === this.app.process().pid)
      .map(({ pid }) => pid);
  }

  cliPIDs(): Promise<number[]> {
    return this.agentPIDs(/^\S*\/claude .*--input-format/);
  }
}
