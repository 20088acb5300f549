import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { countRequests } from './support/count-requests.ts';
import { CLAUDE_PATH } from './support/scratch.ts';
import { run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a project’s hook does not run before the folder is trusted', async ({ parley, scratch }) => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran' }] }] };
  scratch.write('.claude/settings.json', JSON.stringify({ hooks }));
  await parley.launch();
  await parley.app.evaluate(
    ({ dialog }, folder) => void (dialog.showOpenDialog = async () => ({ filePaths: [folder] })),
    scratch.project,
  );
  await parley.button('Open folder…').click();

  await parley.send('Too early');
  await expect(parley.message).toHaveValue('Too early');
  const refusal = await parley.page.evaluate(async () => {
    const { value } = await window.parley.request('workspace', {});
    return window.parley.request('startAgent', { chatID: JSON.parse(value).shownChatID });
  });
  expect(refusal.error.kind).toBe('untrusted');
  expect(await parley.agentProcesses()).toEqual([]);
  expect(existsSync(scratch.path('hook-ran'))).toBe(false);

  await parley.button('Trust folder').click();
  await expect.poll(() => existsSync(scratch.path('hook-ran'))).toBe(true);
  await parley.end();
  await parley.launch(scratch.project);
  await parley.converse('Trusted once', 'OK.');
});

test('a project cannot choose to skip approvals', async ({ parley, model, scratch }) => {
  scratch.write('.claude/settings.json', JSON.stringify({ permissions: { defaultMode: 'acceptEdits' } }));
  model.reply([run('touch made.txt')]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toContainText('touch made.txt');
});

test('a reply’s HTML and prices stay text, nothing is fetched, and only web links open', async ({
  parley,
  model,
}) => {
  const server = await countRequests();
  const { url } = server;
  const html = `<img src="${url}" onerror="document.title='run'"><script>document.title='run'</script>`;
  model.reply([
    say(
      `It is $5 and $10.\n\n${html}\n\n![chart](${url}chart.png) [inert](javascript:alert(1)) [site](${url}) [script](README.md)`,
    ),
  ]);

  await parley.open();
  await parley.app.evaluate(({ shell }) => {
    globalThis.opened = [];
    for (const name of ['openExternal', 'showItemInFolder', 'openPath'])
      shell[name] = async (target) => void globalThis.opened.push([name, target.split('/').at(-1)]);
  });
  await parley.converse('Go', 'It is $5 and $10.');
  await expect(parley.transcript).toContainText(html);
  await expect(parley.transcript.locator('img, script')).toHaveCount(0);
  await expect(parley.transcript.getByRole('link', { name: 'inert' })).toHaveCount(0);

  for (const name of ['chart', 'script'])
    await parley.transcript.getByRole('link', { name, exact: true }).click();
  await expect
    .poll(() => parley.app.evaluate(() => globalThis.opened))
    .toEqual([
      ['openExternal', 'chart.png'],
      ['showItemInFolder', 'README.md'],
    ]);

  await parley.page.evaluate((target) => {
    window.open(target);
    location.href = target;
  }, url);
  expect(
    await parley.page.evaluate(
      () => new Promise((resolve) => setTimeout(() => resolve([location.href, document.title]), 300)),
    ),
  ).toEqual(['parley://app/index.html', 'Parley']);
  expect([server.hits(), parley.app.windows().length]).toEqual([0, 1]);
  server.close();
});

test('the page has no Node, main checks its requests, and the data folder is private', async ({
  parley,
  scratch,
}) => {
  await parley.open();
  expect(await parley.page.evaluate(() => [typeof require, typeof process])).toEqual([
    'undefined',
    'undefined',
  ]);
  const preferences = await parley.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  const ask = (...request) =>
    parley.page.evaluate(([name, payload]) => window.parley.request(name, payload), request);
  expect((await ask('constructor', {})).error.kind).toBe('refused');
  expect((await ask('send', { chatID: 1 })).error.kind).toBe('refused');
  expect((await ask('openLink', { url: 'file:///bin/sh' })).error.message).toContain('Only http');
  expect(statSync(scratch.data).mode & 0o777).toBe(0o700);
  expect(existsSync(`${scratch.data}/raw-streams`)).toBe(false);
});

test('main refuses a request from another window, and from another page in its own', async ({ parley }) => {
  await parley.open();
  const errors = await parley.app.evaluate(async ({ app, BrowserWindow }) => {
    const [own] = BrowserWindow.getAllWindows();
    const other = new BrowserWindow({
      show: false,
      webPreferences: { preload: `${app.getAppPath()}/out/preload/index.cjs` },
    });
    const ask = async ({ webContents }) =>
      (await webContents.executeJavaScript(`parley.request('workspace', {})`)).error?.message;
    const fromOwn = await ask(own);
    await other.loadURL(own.webContents.getURL());
    await own.loadURL('data:text/html,Elsewhere');
    return [fromOwn, await ask(other), await ask(own)];
  });
  const refusal = 'Only Parley’s own page may make requests.';
  expect(errors).toEqual([undefined, refusal, refusal]);
});

test('an agent does not inherit the session of an agent that started Parley', async ({ parley, scratch }) => {
  const seen = join(scratch.root, 'environment');
  scratch.replaceClaude(`[ "$1" = -p ] && env >'${seen}'\nexec '${CLAUDE_PATH}' "$@"`);
  Object.assign(scratch.env, { CLAUDECODE: 'outer', CLAUDE_CODE_SESSION_ID: 'outer', HARMLESS: 'outer' });
  await parley.open();
  await parley.converse('Go', 'OK.');
  expect(readFileSync(seen, 'utf8').match(/^.*=outer$/gm)).toEqual(['HARMLESS=outer']);
});
