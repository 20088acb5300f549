import { describe, expect, test } from 'vitest';
import { inspectGemini } from './gemini-settings.ts';
import { inspectOpenCode } from './opencode-rules.ts';

describe('Gemini CLI', () => {
  const inspect = (rules, env = {}, settings = '{}') =>
    inspectGemini({
      folder: '/work/app',
      home: '/home',
      env,
      readText: async (path) =>
        ({
          '/home/.gemini/trustedFolders.json': JSON.stringify(rules),
          '/home/.gemini/settings.json': settings,
        })[path] ?? null,
      realPath: async (path) => path.replace('/link', '/work'),
    });

  test.each([
    [{}, {}, true],
    [{ '/work/app': 'DO_NOT_TRUST' }, {}, false],
    [{ '/link': 'DO_NOT_TRUST' }, {}, false],
    [{ '/work/ap': 'DO_NOT_TRUST' }, {}, true],
    [{ '/work': 'DO_NOT_TRUST', '/work/app/src': 'TRUST_PARENT' }, {}, true],
    [{ '/work': 'TRUST_FOLDER', '/work/app': 'DO_NOT_TRUST' }, {}, false],
    [{}, { GEMINI_CLI_TRUST_WORKSPACE: 'false' }, false],
  ])('with %j and %j, trust is %s', async (rules, env, isTrusted) => {
    const { args, findings } = await inspect(rules, env);
    expect([args.includes('--skip-trust'), !findings.problems]).toEqual([isTrusted, isTrusted]);
  });

  test('a mistake in the trusted folders is refused', () =>
    expect(inspect({ '/work': 'DO_NOT_TRUS' })).rejects.toMatchObject({ reason: { kind: 'configuration' } }));

  test.each([
    ['auto_edit', 'autoEdit'],
    ['yolo', undefined],
  ])('the default mode %s gives %s', async (own, mode) => {
    const settings = `{ // Mine\n"url": "http://a", "general": { "defaultApprovalMode": "${own}" } }`;
    expect((await inspect({}, {}, settings)).findings.defaultMode).toBe(mode);
  });
});

test.each([
  ['fails', { exitCode: 1, stdout: 'build (primary)\n[]' }, {}],
  ['is cut short', { exitCode: 0, stdout: 'build (primary)\n[{"permission":' }, {}],
  ['is empty', { exitCode: 0, stdout: '' }, {}],
  ['cannot be added to', { exitCode: 0, stdout: 'build (primary)\n[]' }, { OPENCODE_CONFIG_CONTENT: '{' }],
])('OpenCode is not run if its list of rules %s', (_, result, env) =>
  expect(inspectOpenCode({ env, run: async () => ({ stderr: '', ...result }) })).rejects.toMatchObject({
    reason: { kind: 'configuration' },
  }),
);
