import { describe, expect, test } from 'vitest';
import { inspectGemini } from './gemini-settings.ts';
import { inspectOpenCode } from './opencode-rules.ts';

describe('Gemini CLI', () => {
  const inspect = (rules, env = {}, settings = '{}', use = 'chat', more = {}) =>
    inspectGemini(
      {
        folder: '/work/app',
        home: '/home',
        env,
        args: [],
        readText: async (path) =>
          ({
            '/home/.gemini/trustedFolders.json': JSON.stringify(rules),
            '/home/.gemini/settings.json': settings,
          })[path] ?? null,
        list: async () => [],
        keepFile: async (name) => name,
        realPath: async (path) => path.replace('/link', '/work'),
        ...more,
      },
      use,
    );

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

  test('the policy for plans never takes the place of an admin’s', async () => {
    expect((await inspect({})).args).toContain('--admin-policy');
    for (const adminPolicyPaths of [['/a'], '/a', ['/a', 1]])
      expect((await inspect({}, {}, JSON.stringify({ adminPolicyPaths }))).args).not.toContain(
        '--admin-policy',
      );
  });

  test('the policy for plans joins an admin policy that an argument names', async () => {
    const args = ['--admin-policy', '/b'];
    for (const settings of ['{}', '{"adminPolicyPaths":["/a"]}'])
      expect((await inspect({}, {}, settings, 'chat', { args })).args).toContain('--admin-policy');
  });

  const hooks = (matcher, more) =>
    JSON.stringify({ hooks: { BeforeTool: [{ matcher, hooks: [{ command: 'guard' }] }] }, ...more });
  const deniedBy = ({ args }) =>
    [...args.at(-1).matchAll(/toolName = "(.*)"\ndecision/g)].map(([, tool]) => tool);
  const keepFile = async (_, text) => text;

  const filesOf = (files) => ({
    keepFile,
    readText: async (path) => files[path] ?? null,
    list: async (folder) =>
      Object.keys(files)
        .filter((path) => path.startsWith(`${folder}/`))
        .map((path) => path.slice(folder.length + 1).split('/')[0]),
  });

  test.each([
    [[], ['glob', 'replace']],
    [['!/work/*'], ['replace']],
    [['!/work/'], ['glob', 'replace']],
    [
      ['!/work/*', '/work/app/'],
      ['glob', 'replace'],
    ],
  ])('extensions’ hooks count, linked ones too: the rules %j turn off %j', async (overrides, tools) => {
    const root = '/home/.gemini/extensions';
    const files = filesOf({
      [`${root}/extension-enablement.json`]: JSON.stringify({ copied: { overrides } }),
      [`${root}/copied/hooks/hooks.json`]: hooks('^glob$'),
      [`${root}/linked/.gemini-extension-install.json`]: '{"type":"link","source":"/code/linked"}',
      '/code/linked/hooks/hooks.json': hooks('^replace$'),
    });
    expect(deniedBy(await inspect({}, {}, '{}', 'chat', files))).toEqual(tools);
  });

  test.each([
    ['toolName = "write_file"\ndecision = "ask_user"', ['autoEdit']],
    ['toolName = ["replace"]\nmodes = ["autoEdit"]\ndecision = "deny"', ['autoEdit']],
    ['toolName = "write_file"\ndecision = "deny"', undefined],
    ['toolName = "run_shell_command"\ndecision = "ask_user"', undefined],
  ])('with the rule %j, the refused modes are %j', async (rule, modes) => {
    const files = filesOf({ '/home/.gemini/policies/mine.toml': `[[rule]]\n${rule}` });
    expect((await inspect({}, {}, '{}', 'chat', files)).findings.refusedModes).toEqual(modes);
  });

  test.each([
    [{ policyPaths: ['~/rules'] }, []],
    [{ policyPaths: '$HOME/rules' }, []],
    [{ policyPaths: ['${HOME}/${UNSET:-rules}'] }, []],
    [{ adminPolicyPaths: ['/home/rules/edits.toml'] }, []],
    [{}, ['--policy=/other,/home/rules']],
  ])('a rule for edits counts when the settings %j or arguments %j name it', async (settings, args) => {
    const files = filesOf({
      '/home/.gemini/settings.json': JSON.stringify(settings),
      '/home/rules/edits.toml': '[[rule]]\ntoolName = "write_file"\ndecision = "ask_user"',
    });
    const { findings } = await inspect({}, { HOME: '/home' }, '', 'chat', { ...files, args });
    expect(findings.refusedModes).toEqual(['autoEdit']);
  });

  test.each([
    [hooks(), ['*']],
    [hooks('*'), ['*']],
    [hooks('write_f.*|replace'), ['mcp_*', 'replace', 'write_file']],
    [hooks('^(glob|replace)$'), ['glob', 'replace']],
    [hooks('^mcp_db_query$'), ['mcp_*']],
    [hooks('*', { hooksConfig: { enabled: false } }), []],
    [hooks('*', { hooksConfig: { disabled: ['guard'] } }), []],
  ])('the settings %s turn off %j', async (settings, tools) => {
    const found = await inspect({}, {}, settings, 'chat', { keepFile });
    expect([deniedBy(found), Boolean(found.findings.problems)]).toEqual([tools, tools.length > 0]);
  });

  test.each([
    '/work/app/.gemini/settings.json',
    '/etc/gemini-cli/settings.json',
    '/etc/gemini-cli/system-defaults.json',
  ])('a hook in %s counts in a chat, but not in a terminal', async (file) => {
    const more = { keepFile, readText: async (path) => (path === file ? hooks() : null) };
    expect(deniedBy(await inspect({}, {}, '', 'chat', more))).toEqual(['*']);
    expect(deniedBy(await inspect({}, {}, '', 'terminal', more))).toEqual([]);
  });

  test.each([
    ['settings', hooks('*', { adminPolicyPaths: ['/a'] }), {}],
    [
      'system folder',
      hooks(),
      filesOf({ '/home/.gemini/settings.json': hooks(), '/etc/gemini-cli/policies/a.toml': '' }),
    ],
  ])('hooks are refused with admin policies in the %s', (_, settings, more) =>
    expect(inspect({}, {}, settings, 'chat', more)).rejects.toMatchObject({
      reason: { kind: 'configuration' },
    }),
  );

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

test.each([
  [
    'Config file at /a b/opencode.json is not valid JSON(C): \n--- JSONC Input ---\n{"apiKey":"sk-1" "a":1}\n--- Errors ---\nCommaExpected at line 1, column 18\n   Line 1: {"apiKey":"sk-1" "a":1}\n--- End ---',
    'Config file at /a b/opencode.json is not valid JSON(C)\nCommaExpected at line 1, column 18',
  ],
  [
    'Configuration is invalid at /a/opencode.json\n↳ Missing key mcp.a.enabled\n↳ Expected object | undefined, got "a, got sk-1 b" provider.x.options\n↳ Expected object, got "sk-1" ',
    'Configuration is invalid at /a/opencode.json\nMissing key at mcp.a.enabled\nExpected object | undefined at provider.x.options',
  ],
  ['Failed to parse YAML frontmatter:\nkey: sk-1', 'Run “opencode agent list” in this folder to see why.'],
])('a mistake in OpenCode’s config is told without the file’s content (%#)', (text, detail) => {
  const stderr = `\u001b[91m\u001b[1mError: \u001b[0m${text}\n`;
  const run = async () => ({ exitCode: 1, stdout: '', stderr });
  return expect(inspectOpenCode({ env: {}, run })).rejects.toMatchObject({ reason: { detail } });
});

describe('OpenCode’s rules', () => {
  const RULES = [
    ['*', '*', 'allow'],
    ['external_directory', '*', 'ask'],
    ['read', '*.env', 'deny'],
    ['bash', 'rm *', 'deny'],
    ['bash', 'rm *.tmp', 'allow'],
    ['db_query', '*', 'allow'],
    ['db_*', '*', 'deny'],
    ['db_count', '*', 'allow'],
  ].map(([permission, pattern, action]) => ({ permission, pattern, action }));
  const fits = (text, wildcard) =>
    new RegExp(`^${wildcard.replace(/ \*$/, '( *)?').replaceAll('*', '.*')}$`).test(text);

  test.each([
    ['build', 'bash', 'ls', 'ask'],
    ['build', 'bash', 'rm -rf keep', 'deny'],
    ['build', 'bash', 'rm a.tmp', 'ask'],
    ['build', 'read', 'README.md', 'allow'],
    ['build', 'read', 'prod.env', 'deny'],
    ['build', 'readwise_save', '*', 'ask'],
    ['build', 'db_query', '*', 'deny'],
    ['build', 'db_count', '*', 'ask'],
    ['plan', 'edit', 'a.txt', 'deny'],
    ['plan', 'bash', 'touch a', 'deny'],
    ['general', 'bash', 'ls', 'deny'],
    ['general', 'db_count', '*', 'deny'],
    ['general', 'readwise_save', '*', 'deny'],
    ['general', 'read', 'README.md', 'allow'],
    ['general', 'read', 'prod.env', 'deny'],
    ['general', 'external_directory', '/etc', 'deny'],
    ['build', 'external_directory', '/etc', 'ask'],
  ])('%s, with %s of %s: %s', async (agent, tool, input, action) => {
    const stdout = ['build (primary)', 'plan (primary)', 'general (subagent)']
      .map((heading) => `${heading}\n  ${JSON.stringify(RULES, null, 2)}\n`)
      .join('');
    const { env } = await inspectOpenCode({ env: {}, run: async () => ({ exitCode: 0, stdout }) });
    const added = Object.entries(JSON.parse(env.OPENCODE_CONFIG_CONTENT).agent[agent].permission).flatMap(
      ([permission, actions]) =>
        Object.entries(actions).map(([pattern, own]) => ({ permission, pattern, action: own })),
    );
    const last = [...RULES, ...added].findLast(
      (rule) => fits(tool, rule.permission) && fits(input, rule.pattern),
    );
    expect(last.action).toBe(action);
  });
});
