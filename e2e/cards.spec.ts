import { PIXEL_PNG, SKILL } from './support/samples.ts';
import { CLAUDE_PATH } from './support/scratch.ts';
import { callTool, gate, run, say, searchResults } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { serveWebPage } from './support/web-page.ts';

test('reads fold into one line, and open to coloured, numbered code and to images', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('dot.png', PIXEL_PNG);
  model.reply([
    callTool('Read', { file_path: scratch.path('src/greet.js'), offset: 2, limit: 2 }),
    callTool('Read', { file_path: scratch.path('dot.png') }),
  ]);
  await parley.open();
  await parley.converse('Go', 'OK.');
  await parley.button('Read 2 files').click();
  await parley.button('Read src/greet.js').click();
  await expect(parley.transcript.locator('[data-gutter="2"] span[class*=keyword]').first()).toContainText(
    'export',
  );
  await parley.button('Read dot.png').click();
  await expect(parley.transcript.getByRole('img', { name: 'The tool’s result' })).toHaveJSProperty(
    'naturalWidth',
    1,
  );
});

test('a file being written shows its progress, then its diff against what was there', async ({
  parley,
  model,
  scratch,
}) => {
  const content = `# Greeter\n${Array.from({ length: 200 }, (_, index) => `line ${index}\n`).join('')}`;
  const file_path = scratch.path('README.md');
  model.reply(
    [callTool('Read', { file_path })],
    [callTool('Write', { file_path, content }, { characters: 20, intervalMs: 30 })],
  );
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript).toContainText(/Writing README\.md · \d+ lines so far/);
  await expect(parley.request.locator('[data-gutter="3 −"]')).toHaveText('Says hello.');
  await parley.button('Allow').click();

  // A large diff starts closed, and opens to its head and tail.
  await parley.button('Wrote README.md +200 −2').click();
  await expect(parley.transcript).toContainText(/line 0.*Show 185 more lines.*line 199/s);
  await expect(parley.transcript).toContainText('1 file changed');
  await parley.app.evaluate(
    ({ shell }) => void (shell.showItemInFolder = (path) => (globalThis.revealed = path)),
  );
  await parley.button('Open file').click();
  await expect.poll(() => parley.app.evaluate(() => globalThis.revealed)).toBe(file_path);
});

// The pinned CLI has no MultiEdit, so these are lines of the shape that its edits have.
test('a MultiEdit shows each of its hunks at its real line', async ({ parley, scratch }) => {
  const edits = [{ old_string: 'one', new_string: 'two' }];
  const hunk = (start) => ({
    oldStart: start,
    newStart: start,
    lines: [' kept', '-let a = one;', '+let a = two;'],
  });
  scratch.injectLines(
    {
      type: 'assistant',
      message: {
        id: 'm',
        content: [
          {
            type: 'tool_use',
            id: 'use',
            name: 'MultiEdit',
            input: { file_path: scratch.path('a.js'), edits },
          },
        ],
      },
    },
    {
      type: 'user',
      message: { content: [{ type: 'tool_result', tool_use_id: 'use', content: 'Done' }] },
      tool_use_result: { structuredPatch: [hunk(10), hunk(90)] },
    },
  );
  await parley.open();
  await parley.converse('Go', 'OK.');
  await expect(parley.button('Edited a.js +2 −2')).toBeVisible();
  await expect(parley.transcript.locator('[data-gutter="11 +"] mark, [data-gutter="91 −"] mark')).toHaveText([
    'two',
    'one',
  ]);
});

test('a command shows its output in colour while it runs, then its exit code and duration', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write(
    'job.sh',
    String.raw`printf '\033[32mpassed\033[0m \033]0;title\007so far\n'; while [ ! -e go ]; do sleep 0.1; done; echo last; exit 4`,
  );
  model.reply([run('sh job.sh')]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Allow').click();
  await expect(parley.transcript.getByText('passed so far')).toBeVisible();
  await expect(parley.transcript.getByText('passed', { exact: true })).toHaveCSS('color', 'rgb(23, 113, 47)');
  await expect(parley.status).toContainText(/Running sh job\.sh · \d+ s/);

  scratch.write('go', '');
  await expect(parley.button(/^Ran sh job\.sh · failed \(exit 4\) · [\d.]+ s/)).toBeVisible();
  await expect(parley.transcript.getByText('passed so far')).toHaveCount(1);
  await expect(parley.transcript).toContainText('last');
});

test('background tasks are listed, show their output, and can be ended one at a time', async ({
  parley,
  model,
}) => {
  const task = (description, seconds) =>
    run(`echo ${description} is up; sleep ${seconds}`, { description, run_in_background: true });
  // One a reply: calls in the same message start in any order.
  model.reply([task('Server', 987)], [task('Watcher', 986)]);
  await parley.open();
  await parley.send('Go');
  const tasks = parley.page.getByRole('region', { name: 'Background tasks' }).getByRole('listitem');
  await expect(tasks).toContainText(['Server', 'Watcher']);
  await parley.button(/^Running echo Server.* · in the background$/).click();
  await expect(parley.transcript).toContainText('OK.');
  await expect(parley.transcript.locator('[data-spinner]')).toHaveCount(0);
  await expect(parley.transcript.getByText('Server is up', { exact: true })).toBeVisible();

  await parley.button('End task: Server').click();
  await expect(tasks).toContainText(['Watcher']);
  await expect
    .poll(async () =>
      (await parley.agentProcesses(/^sleep 98/)).map((row) => row.commandAndEnvironment.slice(0, 9)),
    )
    .toEqual(['sleep 986']);
});

test('Grep and Glob list places that open at their line', async ({ parley, model, scratch }) => {
  scratch.replaceClaude(`exec '${CLAUDE_PATH}' "$@" --allowedTools Grep,Glob`);
  model.reply([
    callTool('Glob', { pattern: '**/*.js' }),
    callTool('Grep', { pattern: 'Hello', output_mode: 'content', '-n': true }),
  ]);
  await parley.open();
  await parley.changeSettings((field) => field('Open files in').selectOption('Visual Studio Code'));
  await parley.app.evaluate(
    ({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)),
  );
  await parley.converse('Go', 'OK.');
  await parley.button('Explored 2 searches').click();
  await parley.button('Listed **/*.js · 1 result').click();
  await expect(parley.button('src/greet.js')).toBeVisible();
  await parley.button('Searched for Hello · 1 result').click();
  await parley.button('src/greet.js:3').click();
  await expect
    .poll(() => parley.app.evaluate(() => globalThis.opened))
    .toBe(`vscode://file${scratch.path('src/greet.js')}:3`);
});

test('a web search lists its sources, and a fetch shows its page and what came of it', async ({
  parley,
  model,
  scratch,
}) => {
  const page = await serveWebPage(scratch, '# Guide\n\nBack off between attempts.');
  model.reply(
    [callTool('WebSearch', { query: 'retry backoff' })],
    [
      ...searchResults({ title: 'Backing off', url: 'https://example.com/backoff' }),
      say('One **good** source.'),
    ],
    [callTool('WebFetch', { url: page.url, prompt: 'What does it advise?' })],
  );
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toContainText(/Search the web\?.*retry backoff/s);
  await parley.button('Allow').click();
  await expect(parley.request).toContainText(page.url);
  await parley.button('Allow').click();
  await expect(parley.status).toContainText('Ready');

  await parley.button(/^Searched the web for retry backoff · 1 result/).click();
  await expect(parley.transcript.getByRole('link', { name: 'Backing off' })).toHaveAttribute(
    'href',
    'https://example.com/backoff',
  );
  await expect(parley.transcript).not.toContainText('REMINDER');
  await parley.button(/^Fetched https/).click();
  await expect(parley.transcript).toContainText(/What does it advise\?OK\./);
  page.close();
});

test('the task list is pinned as the plan while any of it is left', async ({ parley, model }) => {
  const finish = gate();
  const update = (taskId, status) => callTool('TaskUpdate', { taskId, status });
  model.reply(
    ...['Write tests', 'Ship'].map((subject) => [callTool('TaskCreate', { subject, description: subject })]),
    [update('1', 'completed'), update('2', 'in_progress')],
    [finish, update('2', 'completed')],
  );
  await parley.open();
  await parley.send('Go');
  const plan = parley.page.getByRole('region', { name: 'Plan' });
  await plan.getByRole('button', { name: '1 of 2 done Ship' }).click();
  await expect(plan.getByRole('listitem')).toHaveText(['Done: Write tests', 'In progress: Ship']);
  await expect(parley.button('Finished Write tests')).toBeVisible();
  finish.open();
  await expect(plan).toBeHidden();
});

test('a to-do list is the plan too', async ({ parley, model, scratch }) => {
  scratch.env.CLAUDE_CODE_ENABLE_TASKS = '0';
  model.reply([
    callTool('TodoWrite', {
      todos: ['Test', 'Ship'].map((content) => ({ content, activeForm: content, status: 'pending' })),
    }),
  ]);
  await parley.open();
  await parley.converse('Go', 'OK.');
  await parley.button('Checked the task list').click();
  await expect(parley.transcript.getByRole('listitem')).toHaveText(['To do: Test', 'To do: Ship']);
  await expect(parley.page.getByRole('region', { name: 'Plan' })).toContainText('0 of 2 done');
});

test('skills, MCP tools and unknown tools each get a readable card, and a failed server is named', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.addMCPServer({ broken: { command: '/usr/bin/false' } });
  scratch.write('.claude/skills/tidy/SKILL.md', SKILL);
  model.reply(
    [callTool('Skill', { skill: 'tidy', args: 'src' })],
    [callTool('mcp__charts__draw_chart', { title: 'Sales "2027"' })],
    [callTool('CronList', {})],
  );
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toContainText('Use draw_chart from the MCP server charts?');
  await parley.button('Allow').click();
  await expect(parley.status).toContainText('Ready');

  await expect(parley.button('Used the skill tidy src')).toBeVisible();
  await expect(parley.transcript).not.toContainText('Tidy src now');
  await parley.button(/^Called charts › draw chart/).click();
  await expect(parley.transcript.getByRole('definition')).toHaveText('Sales "2027"');
  await expect(parley.transcript.getByRole('img', { name: 'The tool’s result' })).toBeVisible();
  await parley.button('Used CronList').click();
  await expect(parley.transcript).toContainText('No input.');
  await expect(parley.page.getByText('MCP server “broken” failed to start')).toBeVisible();
});
