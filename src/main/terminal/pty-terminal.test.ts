import { mkdtempSync, statSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { randomUUID } from 'node:crypto';
import { afterAll, expect, test, vi } from 'vitest';
import { ownedBy, ProcessFamily } from './process-family.ts';
import { listProcesses } from './process-table.ts';
import { MAX_BUFFERED_BYTES, PtyTerminal, WRITE_CHARACTERS } from './pty-terminal.ts';
import { MAX_STDERR_BYTES } from './stderr-file.ts';
import { endLeftoverRuns } from './leftovers.ts';

const runs = mkdtempSync(join(tmpdir(), 'parley-runs-'));
afterAll(() => rmSync(runs, { recursive: true }));

async function start(script, taps = []) {
  const terminal = new PtyTerminal(
    { executable: '/bin/sh', args: ['-c', script], cwd: '/', env: { PATH: '/usr/bin:/bin' } },
    runs,
    taps,
  );
  await terminal.start();
  return terminal;
}
const readAll = async (terminal) => Buffer.concat(await terminal.rawStdout.toArray());
const isRunning = async (pid) => (await listProcesses()).some((row) => row.pid === pid);
const firstLine = async (terminal) =>
  String((await terminal.rawStdout[Symbol.asyncIterator]().next()).value || (await firstLine(terminal)));

test('carries a megabyte of any characters both ways, unchanged', async () => {
  const text = '世界🙂\u0003\u0004\u007f\u0011\u0013\u001a\r\n\u2028x'.repeat(50_000);
  const terminal = await start(`head -c ${Buffer.byteLength(text)}`);
  terminal.write(text);
  expect((await readAll(terminal)).equals(Buffer.from(text))).toBe(true);
});

test('writes a long text in pieces, between whole characters and ahead of what comes after it', async () => {
  const texts = [`x${'🙂'.repeat(WRITE_CHARACTERS)}`, 'second', 'third'];
  const whole = texts.join('');
  const pieces = [];
  const tap = { stdout() {}, stdin: (text) => pieces.push(text), close() {} };
  const terminal = await start(`head -c ${Buffer.byteLength(whole)}`, [tap]);
  for (const text of texts) terminal.write(text);
  expect(pieces.map(({ length }) => length)).toEqual([WRITE_CHARACTERS + 1]);
  expect((await readAll(terminal)).equals(Buffer.from(whole))).toBe(true);
  expect(pieces.join('') === whole).toBe(true);
});

test('a program whose output is non-blocking goes on getting its input', async () => {
  const terminal = await start(
    `exec perl -MFcntl -e '$|=1; fcntl(STDOUT, F_SETFL, O_NONBLOCK); print "ready\\n"; print while <STDIN>'`,
  );
  const output = terminal.rawStdout[Symbol.asyncIterator]();
  await output.next();
  for (const line of ['one\n', 'two\n', 'three\n']) {
    terminal.write(line);
    expect(String((await output.next()).value)).toBe(line);
  }
  await terminal.terminate();
});

test('a slow reader loses nothing, not even at the exit', async () => {
  const terminal = await start('head -c 12000000 /dev/zero');
  await vi.waitFor(
    () => expect(terminal.rawStdout.readableLength).toBeGreaterThanOrEqual(MAX_BUFFERED_BYTES),
    20_000,
  );
  await sleep(300);
  expect(terminal.rawStdout.readableLength).toBeLessThan(2 * MAX_BUFFERED_BYTES);
  expect((await readAll(terminal)).length).toBe(12_000_000);
});

test('keeps stderr apart, and reports its end as plain text with the exit code', async () => {
  const terminal = await start(String.raw`echo out; printf '\033[31mbroken\033[0m\n' >&2; exit 3`);
  expect(String(await readAll(terminal))).toBe('out\n');
  expect(await terminal.exit).toEqual({ exitCode: 3, signal: null, stderrTail: 'broken' });
  expect(readdirSync(runs)).toEqual([]);
});

test('a flood on stderr does not stay on disk, and its end is still reported', async () => {
  const terminal = await start(`yes flood | head -c 30000000 >&2; echo done; read -r; echo last >&2`);
  await firstLine(terminal);
  const [file] = readdirSync(runs);
  await expect.poll(() => statSync(join(runs, file)).size).toBeLessThanOrEqual(MAX_STDERR_BYTES);
  terminal.write('\n');
  expect((await terminal.exit).stderrTail).toMatch(/flood\n[^]*last$/);
});

test('terminate ends a program that ignores signals, and a child that has dropped its environment', async () => {
  const terminal = await start(`trap '' TERM HUP; env -i /bin/sleep 600 & echo $!; wait`);
  const child = Number(await firstLine(terminal));
  await terminal.terminate();
  expect((await terminal.exit).signal).toBe('SIGKILL');
  await vi.waitFor(async () => expect(await isRunning(child)).toBe(false));
});

/** Not `sleep`: macOS hides the environment of its own programs. */
const IDLE = 'setTimeout(() => {}, 6e5)';

test('an orphan ends with its owner', async () => {
  const terminal = await start(
    `trap '' HUP; (ELECTRON_RUN_AS_NODE=1 '${process.execPath}' -e '${IDLE}' >/dev/null & echo $!); read line`,
  );
  const orphan = Number(await firstLine(terminal));
  await vi.waitFor(async () => expect(await terminal.hasDetachedProcesses()).toBe(true));
  terminal.write('\n');
  await terminal.exit;
  expect(await isRunning(orphan)).toBe(false);
});

test('what a crash left running ends at the next launch', async () => {
  const owner = randomUUID();
  const leftover = spawn(process.execPath, ['-e', IDLE], {
    env: { ELECTRON_RUN_AS_NODE: '1', PARLEY_OWNER: owner },
  });
  const exit = once(leftover, 'exit');
  await once(leftover, 'spawn');
  writeFileSync(join(runs, owner), '');
  await endLeftoverRuns(runs);
  expect(await exit).toEqual([null, 'SIGTERM']);
});

test('a pid that has been reused is not signalled, nor is an application that a command opened', async () => {
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  const row = (pid, parentPID, startedAt, commandAndEnvironment = '') => ({
    pid,
    parentPID,
    startedAt,
    commandAndEnvironment,
  });
  const tables = [
    [row(10, process.pid, 'early'), row(11, 10, 'early'), row(12, 10, 'early')],
    [
      row(11, 1, 'late'),
      row(12, 1, 'early'),
      row(14, 1, 'late', '/Users/me/Applications/Web Storm.app/Contents/MacOS/ws PARLEY_OWNER=owner'),
      row(
        15,
        1,
        'late',
        '/Applications/Xcode.app/Contents/Developer/Applications/Simulator.app/Contents/MacOS/Simulator PARLEY_OWNER=owner',
      ),
      row(13, 1, 'late', '/Applications/Zed.app/Contents/MacOS/zed PARLEY_OWNER=owner'),
    ],
  ];
  const family = new ProcessFamily(ownedBy('owner'), async () => tables.shift() ?? []);
  await family.signalRoot(10, 'SIGKILL');
  await family.end();
  const calls = [...kill.mock.calls];
  kill.mockRestore();
  expect(calls).toEqual([
    [10, 'SIGKILL'],
    [12, 'SIGTERM'],
  ]);
});

test('200 spawns leak no descriptor', async () => {
  async function spawnMany(count) {
    for (let done = 0; done < count; done += 10)
      await Promise.all(Array.from({ length: 10 }, async () => (await start('exit 0')).exit));
  }
  const openCount = () => readdirSync('/dev/fd').length;
  await spawnMany(10);
  const before = openCount();
  await spawnMany(200);
  await expect.poll(openCount, { timeout: 10_000 }).toBeLessThanOrEqual(before);
});
