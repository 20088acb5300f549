import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { sandboxArguments } from '../scripts/display.ts';
import { run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const execute = async (command, args, cwd = '.') =>
  (await promisify(execFile)(command, args, { cwd })).stdout;
const isMac = process.platform === 'darwin';

test('the packaged app holds only what it needs, and a real conversation, away from the checkout', async ({
  parley,
  model,
  scratch,
}) => {
  test.slow();
  const output = join(scratch.root, 'dist');
  await execute('npx', ['tsx', 'scripts/package.ts', '--unpacked', `--output=${output}`]);
  const folder = join(
    output,
    readdirSync(output).find((name) => /^(linux.*unpacked|mac)/.test(name)),
    isMac ? 'Parley.app/Contents' : '',
  );
  const [executable, resources] = [
    join(folder, isMac ? 'MacOS/Parley' : 'parley'),
    join(folder, isMac ? 'Resources' : 'resources'),
  ];

  const payload = readdirSync(resources, { recursive: true }).reduce(
    (sum, path) => sum + statSync(join(resources, path)).size,
    0,
  );
  expect(payload).toBeLessThan(25e6);
  const packed = listPackage(join(resources, 'app.asar'), { isPack: false });
  expect(
    packed.filter(
      (path) =>
        !/^\/(out|package\.json|node_modules(\/node-pty|$))|\/fixtures\//.test(path) || /\.test\./.test(path),
    ),
  ).toEqual([]);
  const prebuilds = join(resources, 'app.asar.unpacked/node_modules/node-pty/prebuilds');
  expect(readdirSync(prebuilds)).toEqual([`${process.platform}-${process.arch}`]);
  // What a Mac's package copies, mode included.
  for (const arch of ['arm64', 'x64'])
    expect(statSync(`node_modules/node-pty/prebuilds/darwin-${arch}/spawn-helper`).mode & 0o111).toBe(0o111);
  expect(readFileSync(join(resources, 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
    /^mermaid [^]*^node-pty [^]*^react [^]*^shiki /m,
  );
  const fuses = await getCurrentFuseWire(executable);
  const isOn = (name) => String.fromCharCode(fuses[FuseV1Options[name]]) === '1';
  expect(
    [
      'RunAsNode',
      'EnableNodeCliInspectArguments',
      'EnableNodeOptionsEnvironmentVariable',
      'OnlyLoadAppFromAsar',
    ].map(isOn),
  ).toEqual([false, false, false, true]);

  // A fuse has turned off the inspector that Playwright launches Electron with.
  const app = spawn(
    executable,
    [...sandboxArguments, `--user-data-dir=${scratch.data}`, '--remote-debugging-port=0', scratch.project],
    { env: parley.env, cwd: scratch.home },
  );
  const exited = once(app, 'exit');
  try {
    let printed = '';
    app.stderr.on('data', (data) => (printed += data));
    await expect.poll(() => printed).toContain('ws://');
    const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(printed)[0])).contexts();
    parley.use(context.pages()[0] ?? (await context.waitForEvent('page')));
    model.reply([run('touch made.txt')], [say('```ts\nconst packaged = true;\n```')]);
    await parley.button('Trust folder').click();
    await parley.send('Go');
    await parley.button('Allow').click();
    await expect(parley.transcript.locator('[class*=keyword]').first()).toHaveText(/const/);
    expect(readdirSync(scratch.project)).toContain('made.txt');
    await parley.page.keyboard.press('ControlOrMeta+Shift+F');
    await parley.page.keyboard.type('packaged');
    await expect(parley.page.getByRole('dialog')).toContainText('1 result');
  } finally {
    app.kill();
    await exited;
  }
});

test('the packed library installs in an empty project, with types, and its README’s example runs there', async ({
  scratch,
}) => {
  test.slow();
  // Packing rewrites package.json for a moment, so it gets a copy, as deep in the checkout as the original.
  mkdirSync('.cache', { recursive: true });
  const copy = mkdtempSync('.cache/pack-');
  cpSync('packages/agent-chat', copy, { recursive: true });
  const tarball = await execute(
    'npm',
    ['pack', '--silent', `--pack-destination=${scratch.root}`],
    copy,
  ).finally(() => rmSync(copy, { recursive: true }));

  const [, example, printed] = /```ts\n([^]*?)```\s*```text\n([^]*?)```/.exec(
    readFileSync('packages/agent-chat/README.md', 'utf8'),
  );
  const mistake =
    "// @ts-expect-error A chat has no such field.\nvoid state.nothing;\nimport '@parley/agent-chat/agents';";
  scratch.write('package.json', '{"type":"module"}');
  scratch.write('example.ts', `${example}\n${mistake}`);
  await execute(
    'npm',
    ['install', '--prefer-offline', '--no-audit', join(scratch.root, tarball.trim())],
    scratch.project,
  );
  await execute(
    resolve('node_modules/.bin/tsc'),
    ['--strict', '--module', 'nodenext', 'example.ts'],
    scratch.project,
  );
  expect(await execute(process.execPath, ['example.js'], scratch.project)).toBe(printed);
});
