import { expect, test } from 'vitest';
import { claudeCode } from './index.ts';

const KEY = 'sk-ant-dummy-0123456789abcdefghij';
const ENDING = '0123456789abcdefghij';
const answers = (customApiKeyResponses) => ({ customApiKeyResponses });
const inspect = (files, env = {}, args = []) =>
  claudeCode.inspect({
    folder: '/project',
    home: '/home',
    env: { ANTHROPIC_API_KEY: KEY, ...env },
    args,
    readText: async (path) => JSON.stringify(files[path]) ?? null,
  });

test.each([
  ['refused', true, answers({ rejected: [ENDING] })],
  ['approved', false, { ...answers({ approved: [ENDING] }), oauthAccount: {} }],
  ['refused, then approved', false, answers({ approved: [ENDING], rejected: [ENDING] })],
  ['never asked about, with no login', false, answers({ rejected: ['another'] })],
  ['never asked about, beside a login', true, { oauthAccount: {} }],
])('a key that was %s is left out: %s', async (_, isLeftOut, config) => {
  const { env } = await inspect({ '/home/.claude.json': config });
  expect(env).toEqual(isLeftOut ? { ANTHROPIC_API_KEY: null } : {});
});

test('the key and the answer are found under CLAUDE_CONFIG_DIR', async () => {
  const { findings } = await inspect(
    {
      '/work/.claude.json': answers({ rejected: [ENDING] }),
      '/work/settings.json': { env: { ANTHROPIC_API_KEY: KEY } },
    },
    { CLAUDE_CONFIG_DIR: '/work', ANTHROPIC_API_KEY: '' },
  );
  expect(findings.isKeyRefused).toBe(true);
});

test('the last mode and model in the user’s arguments count', async () => {
  const { findings } = await inspect({}, {}, [
    '--model',
    'opus',
    '--permission-mode',
    'plan',
    '--model=haiku',
  ]);
  expect(findings).toMatchObject({ mode: 'plan', model: 'haiku' });
});

test.each([
  [0, '{\n  "loggedIn": true\n}', true],
  [1, '{"loggedIn":false}', false],
  [1, '', null],
  [null, '', null],
])('a sign-in check that exits with %s and prints %j reads as %s', async (exitCode, stdout, answer) => {
  const machine = { env: {}, readText: async () => null, run: async () => ({ exitCode, stdout }) };
  expect(await claudeCode.isSignedIn(machine)).toBe(answer);
});

test('a refused key does not count as being signed in', async () => {
  const machine = {
    home: '/home',
    env: { ANTHROPIC_API_KEY: KEY },
    readText: async () => JSON.stringify(answers({ rejected: [ENDING] })),
    run: async (args) => ({ stdout: `{"loggedIn": ${!args.join().includes('"ANTHROPIC_API_KEY":""')}}` }),
  };
  expect(await claudeCode.isSignedIn(machine)).toBe(false);
});
