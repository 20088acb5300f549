import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { existingPaths, guardedPlaceOf } from './named-paths.ts';

let home;
const at = (path) => join(home, path);

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'named-paths-')));
  vi.stubEnv('HOME', home);
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  for (const path of ['code/src/a.ts', 'own.txt', 'Desktop/b.md', 'Documents/app/c.ts', 'Documents/d.md']) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), '');
  }
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(home, { recursive: true });
});

test('files are found through links, and a folder only when written with a slash', async () => {
  symlinkSync('src', at('code/lib'));
  symlinkSync('../../own.txt', at('code/src/own'));
  symlinkSync('loop', at('code/loop'));
  const found = ['src/a.ts', 'src/', 'lib/a.ts', 'lib/own', '~/own.txt'];
  const others = ['src', 'gone/a.ts', 'src/a.ts/b', 'loop', 'loop/a.ts'];
  expect(await existingPaths(at('code'), [...found, ...others], false)).toEqual(found);
});

test('a folder that macOS asks the user about is not looked into, even through a link', async () => {
  symlinkSync(at('Desktop'), at('code/desk'));
  const paths = ['~/Desktop/b.md', '../Documents/d.md', 'desk/b.md'];
  expect(await existingPaths(at('code'), paths, true)).toEqual([]);
});

test('it is looked into for a chat that runs there, once its folder is trusted', async () => {
  const paths = ['c.ts', '../d.md', '~/Desktop/b.md'];
  expect(await existingPaths(at('Documents/app'), paths, true)).toEqual(['c.ts', '../d.md']);
  expect(await existingPaths(at('Documents/app'), paths, false)).toEqual([]);
});

test.each([
  ['/Volumes/share/a.ts', '/volumes/share'],
  ['/NET/host', '/net/host'],
  ['/home/me/a.ts', '/home/me'],
  ['/Volumes', undefined],
  ['/network.md', undefined],
])('%s is in the guarded place %s', (path, place) => {
  expect(guardedPlaceOf(path)).toBe(place);
});
