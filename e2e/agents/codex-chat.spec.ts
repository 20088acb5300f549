import { existsSync, readFileSync } from 'node:fs';
import { applyPatch, codex, installAlone } from '../support/agents.ts';
import { callTool, say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

test.beforeEach(({ scratch }) => installAlone(codex, scratch));

test('shows every file of a patch before it is allowed', async ({ parley, model, scratch }) => {
  model.reply([
    applyPatch(
      '*** Add File: new.txt\n+fresh\n*** Delete File: README.md\n*** Update File: src/greet.js\n*** Move to: src/hi.js\n@@\n-  return "Hello " + name;\n+  return "Hi";',
    ),
  ]);
  await parley.open();
  await parley.send('Go');
  for (const text of [
    'Change 3 files?',
    'Write new.txt',
    'Delete README.md',
    'Says hello.',
    'Move src/greet.js to src/hi.js',
  ])
    await expect(parley.request).toContainText(text);
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('3 files changed');
  expect([existsSync(scratch.path('README.md')), readFileSync(scratch.path('new.txt'), 'utf8')]).toEqual([
    false,
    'fresh\n',
  ]);
});

test('reads a steering message, and keeps a command that outlives its turn as a task', async ({
  parley,
  model,
}) => {
  const serve = callTool('exec_command', { cmd: 'touch a; tail -f README.md', yield_time_ms: 300 });
  model.reply([say('Starting.'), serve], [say('Left running.')]);
  await parley.open();
  await parley.send('Serve');
  await expect(parley.request).toBeVisible();
  await parley.message.fill('And quickly');
  await parley.button('Steer now').click();
  await expect(parley.page.getByRole('list', { name: 'Queue' })).toContainText('Steering');

  await parley.button('Allow').click();
  await expect(parley.status).toContainText('1 background task');
  expect(model.requests[1].prompt).toBe('And quickly');
  await expect(parley.words).toHaveText(['Serve', 'Starting.', 'And quickly', 'Left running.']);
  await parley.button(/^End task/).click();
  await expect(parley.button(/^Run touch a.* · stopped/)).toBeVisible();
  await expect.poll(() => parley.agentProcesses(/^tail -f/)).toEqual([]);
});

test('has skills, reviews, compaction and models', async ({ parley, model, scratch }) => {
  scratch.write(
    '.agents/skills/tidy/SKILL.md',
    '---\nname: tidy\ndescription: Tidies a folder\n---\nSweep the floor.\n',
  );
  model.reply([say('Tidied.')], [say('Looks fine.')]);
  await parley.open();
  await parley.converse('/tidy src', 'Tidied.');
  expect(model.requests[0].includes('Sweep the floor.')).toBe(true);
  await parley.converse('/review the README', 'Looks fine.');
  await expect(parley.transcript.getByText('Looks fine.')).toHaveCount(1);
  await parley.converse('/compact ', 'Conversation compacted');
  await parley.send('/model other');
  await expect(parley.option('Model')).toHaveValue('other');
  model.reply([say('From the other.')]);
  await parley.converse('Again', 'From the other.');
  expect(model.requests.at(-1).body.model).toBe('other');
  await expect(parley.status).not.toContainText('unknown line');
});
