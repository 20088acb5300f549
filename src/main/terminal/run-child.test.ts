import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { listProcesses } from './process-table.ts';

let cwd, runChild, endChildren;
beforeEach(async () => {
  cwd = mkdtempSync(join(tmpdir(), 'parley-child-'));
  // Quitting cannot be undone, so each test has its own module.
  vi.resetModules();
  ({ runChild, endChildren } = await import('./run-child.ts'));
});
afterEach(async () => {
  await endChildren();
  rmSync(cwd, { recursive: true });
});

const sh = (script, options) =>
  runChild('/bin/sh', ['-c', script], { cwd, env: { PATH: '/usr/bin:/bin' }, ...options });
const running = async (...pids) => (await listProcesses()).filter(({ pid }) => pids.includes(pid));
const pidsIn = (name) =>
  vi.waitFor(
    () =>
      readFileSync(join(cwd, name), 'utf8')
        .match(/^(.+)\n/)[1]
        .split(' ')
        .map(Number),
    20_000,
  );

test('gives the input, and returns all of the output with the exit code', async () => {
  const input = '世界🙂'.repeat(200_000);
  const { stdout, ...rest } = await sh('cat; echo broken >&2; exit 3', { input });
  expect([stdout === input, rest]).toEqual([true, { exitCode: 3, stderr: 'broken\n' }]);
});

test('a program that is missing is an error', async () => {
  await expect(runChild(join(cwd, 'missing'), [], { cwd, env: {} })).rejects.toThrow('ENOENT');
});

test.each([
  ['its signal', (controller) => controller.abort(new Error('Cancelled')), 'Cancelled'],
  ['quitting', () => void endChildren(), 'quitting'],
])(
  '%s ends a child that ignores SIGTERM and all its descendants before it rejects',
  async (_, end, reason) => {
    const controller = new AbortController();
    const result = sh(
      `trap '' TERM; (sleep 600 & echo $! > orphan); perl -e 'setpgrp; $| = 1; print "$ARGV[0] $$\\n"; sleep 600' $$ > family & wait`,
      { signal: controller.signal },
    );
    const pids = [...(await pidsIn('orphan')), ...(await pidsIn('family'))];
    expect(await running(...pids)).toHaveLength(3);
    end(controller);
    await expect(result).rejects.toThrow(reason);
    expect(await running(...pids)).toEqual([]);
  },
);

test('endless output ends the child', async () => {
  await expect(sh('yes')).rejects.toThrow('wrote more than');
});

test('nothing starts after a cancellation, or once Parley is quitting', async () => {
  await expect(sh('touch ran', { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  await endChildren();
  await expect(sh('touch ran')).rejects.toThrow('quitting');
  const { PtyTerminal } = await import('./pty-terminal.ts');
  const terminal = new PtyTerminal({ executable: '/usr/bin/touch', args: ['ran'], cwd, env: {} }, cwd);
  await expect(terminal.start()).rejects.toThrow('quitting');
  await terminal.exit;
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('a background job that holds the output open delays nothing, and runs until Parley quits', async () => {
  const job = Number((await sh('sleep 600 & echo $!')).stdout);
  expect(await running(job)).toHaveLength(1);
  await endChildren();
  expect(await running(job)).toEqual([]);
});

test.each([
  ['a daemon', `perl -MPOSIX -e 'fork and exit; setsid; print $$; close STDOUT; sleep 600' | cat`, {}],
  ['a background job that is spared', 'sleep 600 & echo $!', { sparesBackgroundJobs: true }],
])('%s is left alone', async (_, script, options) => {
  const pid = Number((await sh(script, options)).stdout);
  await endChildren();
  expect(await running(pid)).toHaveLength(1);
  process.kill(pid);
});
