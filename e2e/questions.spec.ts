import { existsSync } from 'node:fs';
import { QUESTIONS } from './support/samples.ts';
import { callTool, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

async function press(parley, ...keys) {
  for (const key of keys) await parley.page.keyboard.press(key);
}

test('single, multiple and free-text questions are answered from the keyboard', async ({ parley, model }) => {
  model.reply([callTool('AskUserQuestion', { questions: QUESTIONS })]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toContainText('Which runner?');
  await expect(parley.button('Answer')).toBeEnabled();
  await press(parley, 'ControlOrMeta+Shift+A', 'ArrowDown', 'Enter');
  // Enter with questions left goes to the next of them.
  await expect(parley.request.getByRole('checkbox').first()).toBeFocused();
  await press(parley, 'Space', 'Tab', 'Space', 'Tab', 'Tab', 'Tab');
  await parley.page.keyboard.type('三\n');

  await expect(parley.transcript.getByRole('definition')).toHaveText(['Jest', 'Lint, Types', '三']);
  await expect(parley.transcript).toContainText('OK.');
  expect(model.requests.at(-1).includes('"Which checks?"="Lint, Types"')).toBe(true);
  await expect(parley.message).toBeFocused();
});

test('a question shows its previews, and one that is skipped is not called denied', async ({
  parley,
  model,
}) => {
  const options = [
    { label: 'Left', description: 'First', preview: 'nav | content' },
    { label: 'Right', description: 'Second', preview: 'content | nav' },
  ];
  const question = { question: 'Which layout?', header: 'Layout', multiSelect: false, options };
  model.reply([callTool('AskUserQuestion', { questions: [question] })]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.request.locator('code')).toHaveText(['nav | content', 'content | nav']);
  await parley.button('Skip').click();
  await expect(parley.button('Asked Which layout? · skipped')).toBeVisible();
});

test('a plan is shown rendered, takes feedback, and once allowed leaves plan mode', async ({
  parley,
  model,
}) => {
  const propose = [callTool('ExitPlanMode', {})];
  model.script = (request) => {
    const file_path = /[^\s"]*\/\.claude\/plans\/[\w-]+\.md/.exec(JSON.stringify(request.body))?.[0];
    return (
      [
        [callTool('Write', { file_path, content: '# The plan\n\n1. Use **templates**.\n' })],
        propose,
        propose,
      ][request.step] ?? [say('Starting.')]
    );
  };
  await parley.open();
  await press(parley, 'Shift+Tab', 'Shift+Tab');
  await expect(parley.option('Permissions')).toHaveValue('plan');
  await parley.send('Go');
  await expect(parley.request.getByRole('listitem').locator('strong')).toHaveText('templates');

  await press(parley, 'ControlOrMeta+Shift+A');
  await parley.page.keyboard.type('Add tests');
  // Neither Esc nor a look at another chat costs the feedback, and the shortcut sends it.
  await press(parley, 'Escape');
  await parley.newChat();
  await press(parley, 'ControlOrMeta+j');
  await expect(parley.request.getByRole('textbox')).toHaveValue('Add tests');
  await expect(parley.button('Keep planning')).toBeEnabled();
  await press(parley, 'ControlOrMeta+Shift+N');
  await expect(parley.button('Proposed a plan · not approved')).toBeVisible();
  await expect(parley.request.getByRole('textbox')).toHaveValue('');
  await expect(parley.button('Start, and ask before edits')).toBeEnabled();
  expect(model.requests.at(-1).includes('Add tests')).toBe(true);
  await press(parley, 'ControlOrMeta+Shift+Y');
  await expect(parley.transcript).toContainText('Starting.');
  await expect(parley.option('Permissions')).toHaveValue('default');
});

test('two subagents ask at once, each by name, and their transcripts show live', async ({
  parley,
  model,
  scratch,
}) => {
  const done = gate();
  const delegate = (name) =>
    callTool('Agent', {
      description: name,
      prompt: `SUB ${name}`,
      subagent_type: 'general-purpose',
      run_in_background: false,
    });
  model.reply([delegate('left'), delegate('right')]);
  model.script = ({ prompt, step }) =>
    prompt.startsWith('SUB') && step === 0
      ? [say(`On it, ${prompt}.`), run(`touch ${prompt.slice(4)}.txt`)]
      : [done, say('Over.')];
  await parley.open();
  await parley.send('Go');
  await expect(parley.request).toContainText('1 of 2');
  const [, first] = /Asked by “(\w+)”/.exec(await parley.request.textContent());
  const second = first === 'left' ? 'right' : 'left';
  await expect(parley.request).toContainText(`touch ${first}.txt`);

  await expect(parley.button('Deny')).toBeEnabled();
  await press(parley, 'ControlOrMeta+Shift+N');
  await expect(parley.request).toContainText(`Asked by “${second}”`);
  await expect(parley.button('Allow')).toBeEnabled();
  await press(parley, 'ControlOrMeta+Shift+Y');
  await parley.button(new RegExp(`^Delegating ${second}`)).click();
  await expect(parley.transcript).toContainText(`On it, SUB ${second}.`);
  await expect(parley.button(`Ran touch ${second}.txt`)).toBeVisible();
  done.open();
  await expect(parley.status).toContainText('Ready');
  // Two requests by the main agent and two by each subagent, of 4,200 tokens each.
  await expect(parley.transcript).toContainText(/25k tokens in.*≈ \$0\.04/);
  expect([first, second].map((name) => existsSync(scratch.path(`${name}.txt`)))).toEqual([false, true]);
});

test('a request that cannot be shown is declined in the transcript', async ({ parley, scratch }) => {
  scratch.injectLines({
    type: 'control_request',
    request_id: 'ask',
    request: { subtype: 'request_user_dialog' },
  });
  await parley.open();
  await parley.converse('Go', 'OK.');
  await expect(parley.transcript).toContainText(
    'Declined a request that Parley cannot show (request_user_dialog)',
  );
});
