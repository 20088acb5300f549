import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MAX_CHECKED_PATHS } from '../../preload/links.ts';
import { FileChecks } from './file-checks.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function open(...files) {
  const host = { files, asked: [], isWatched: true };
  host.checks = new FileChecks({
    existing: async (paths) => (host.asked.push(paths), paths.filter((path) => host.files.includes(path))),
    isWorthRechecking: () => host.isWatched,
  });
  return host;
}

test('paths are asked about together and once, less those that were only half streamed', async () => {
  const { checks, asked } = open('a.ts');
  const changed = vi.fn();
  checks.watch(['a.t'], () => {})();
  checks.watch(['a.ts'], changed);
  checks.watch(['a.ts', 'b.ts'], () => {});
  await vi.advanceTimersByTimeAsync(500);
  checks.watch(['b.ts'], () => {});
  await vi.advanceTimersByTimeAsync(500);
  expect(asked).toEqual([['a.ts', 'b.ts']]);
  expect([checks.has('a.ts'), checks.has('b.ts'), changed.mock.calls.length]).toEqual([true, false, 1]);
});

test('a file that comes or goes is noticed, but only while somebody is looking', async () => {
  const host = open('old.ts');
  const leave = host.checks.watch(['old.ts', 'new.ts'], () => {});
  await vi.advanceTimersByTimeAsync(500);
  Object.assign(host, { files: ['new.ts'], isWatched: false });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(host.asked).toHaveLength(1);

  host.isWatched = true;
  await vi.advanceTimersByTimeAsync(3000);
  expect([host.checks.has('old.ts'), host.checks.has('new.ts')]).toEqual([false, true]);
  leave();
  await vi.advanceTimersByTimeAsync(3000);
  expect(vi.getTimerCount()).toBe(0);
});

test('a text with very many paths is asked about only in part', async () => {
  const { checks, asked } = open('new.ts');
  const many = Array.from({ length: 3 * MAX_CHECKED_PATHS }, (_, index) => `${index}.ts`);
  checks.watch(many, () => {});
  checks.watch(['new.ts'], () => {});
  await vi.advanceTimersByTimeAsync(1500);
  expect([asked.flat().length, checks.has('new.ts')]).toEqual([MAX_CHECKED_PATHS, true]);
});
