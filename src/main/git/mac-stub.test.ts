import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';

const homebrew = mkdtempSync(join(tmpdir(), 'parley-bin-'));
writeFileSync(join(homebrew, 'git'), '', { mode: 0o755 });
afterAll(() => rmSync(homebrew, { recursive: true }));
afterEach(() => vi.restoreAllMocks());

/** Calls git twice on a pretended Mac, and returns the outcomes and the programs that were run. */
async function onMac(hasTools, PATH) {
  const programs = [];
  vi.resetModules();
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  vi.doMock('../terminal/run-child.ts', () => ({
    async runChild(program) {
      programs.push(program);
      return { exitCode: program === 'git' || hasTools ? 0 : 2, stdout: 'ran', stderr: '' };
    },
  }));
  const { gitIn } = await import('./git.ts');
  const call = () => gitIn('/', { PATH })(['status']).catch(({ message }) => message);
  return [await call(), await call(), programs];
}

test('without the developer tools, the system’s git is not run', async () => {
  const refusal = expect.stringContaining('git is not installed');
  expect(await onMac(false, `/usr/bin:${homebrew}`)).toEqual([refusal, refusal, ['/usr/bin/xcode-select']]);
});

test.each([
  ['with the developer tools', true, '/usr/bin'],
  ['from elsewhere', false, `${homebrew}:/usr/bin`],
])('git %s is run', async (_, hasTools, PATH) => {
  expect(await onMac(hasTools, PATH)).toEqual(['ran', 'ran', ['/usr/bin/xcode-select', 'git', 'git']]);
});
