import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { gitIn } from './git.ts';

let folder, env;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'parley-git-'));
  env = { PATH: '/usr/bin:/bin', HOME: folder };
});
afterEach(() => rmSync(folder, { recursive: true }));

test('a cancelled commit has removed its locks by the time that it rejects', async () => {
  const git = gitIn(folder, env);
  const locks = () => readdirSync(join(folder, '.git')).filter((name) => name.endsWith('.lock'));
  writeFileSync(join(folder, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  await git(['init']);
  await git(['add', '.']);
  mkdirSync(join(folder, '.git/hooks'), { recursive: true });
  writeFileSync(join(folder, '.git/hooks/pre-commit'), '#!/bin/sh\ntouch began; sleep 600', { mode: 0o755 });

  const controller = new AbortController();
  const commit = git(['commit', '-am', 'First'], { runsHooks: true, signal: controller.signal });
  await vi.waitUntil(() => existsSync(join(folder, 'began')), 20_000);
  expect(locks()).toEqual(['index.lock']);
  controller.abort();
  await expect(commit).rejects.toThrow('aborted');
  expect(locks()).toEqual([]);
});

test('a missing git is told apart from a missing folder', async () => {
  await expect(gitIn(folder, { ...env, PATH: folder })(['status'])).rejects.toThrow('git is not installed');
  await expect(gitIn(join(folder, 'gone'), env)(['status'])).rejects.toThrow('no longer exists');
});
