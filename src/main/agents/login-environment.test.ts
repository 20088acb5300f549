import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readLoginEnvironment } from './environment.ts';

vi.mock('node:os', async (original) => ({ ...(await original()), userInfo: vi.fn() }));

const ownEnv = process.env;
let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'parley-login-'));
  process.env = { HOME: home, PATH: '/usr/bin:/bin' };
});
afterEach(() => {
  process.env = ownEnv;
  rmSync(home, { recursive: true });
});

function readWith(profile, shell = '/bin/bash') {
  userInfo.mockReturnValue({ shell });
  for (const name of ['.bash_profile', '.zshrc']) writeFileSync(join(home, name), profile);
  return readLoginEnvironment();
}

test('values come whole, whatever the profile prints or asks', async () => {
  const KEY = 'first\nFAKE=second\n\u001B[1m=\n';
  const env = await readWith(
    `printf NOISE=1; trap 'echo BYE=1' EXIT; read -r answer; export KEY='${KEY}' EMPTY=`,
  );
  expect(env).toMatchObject({ KEY, EMPTY: '' });
  expect(Object.keys(env).filter((name) => /NOISE|FAKE|BYE|\n/.test(name))).toEqual([]);
});

test('another shell is asked when the user’s own gives no answer', async () => {
  expect(await readWith('export KEY=value', '/usr/bin/false')).toMatchObject({ KEY: 'value' });
});
