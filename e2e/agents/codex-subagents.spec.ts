import { readFileSync } from 'node:fs';
import { installAlone } from '../support/agents.ts';
import {
  codexOnDefaultModel as codex,
  spawnSubagent,
  waitForSubagent,
} from '../support/codex-default-model.ts';
import { gate, say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

test.beforeEach(({ scratch }) => installAlone(codex, scratch));

test('a subagent asks by name before it edits, and its steps are under its card', async ({
  parley,
  model,
  scratch,
}) => {
  const script = {
    Delegate: [[spawnSubagent('fix_readme', 'Fix it')], [waitForSubagent], [say('All done.')]],
    'Fix it': [...codex.edit('README.md', 'Says hello.', 'Says goodbye.'), [say('Fixed.')]],
  };
  model.script = ({ prompt, step }) => script[prompt][step];
  await parley.open();
  await parley.send('Delegate');
  await expect(parley.request).toContainText('Says goodbye.');
  await expect(parley.request).toContainText('fix readme');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('All done.');
  expect(readFileSync(scratch.path('README.md'), 'utf8')).toContain('Says goodbye.');
  expect(model.requests.filter((request) => request.isFromSubagent)).toHaveLength(2);
  await expect(parley.button(/README\.md/)).toHaveCount(0);
  await parley.button(/fix readme/).click();
  await expect(parley.button(/README\.md/).first()).toBeVisible();
});

for (const [when, rest] of Object.entries({
  'during the turn': [waitForSubagent],
  'after the turn': [say('Left it working.')],
}))
  test(`Stop ends a subagent and its command ${when}`, async ({ parley, model }) => {
    const script = {
      Delegate: [[spawnSubagent('watcher', 'Watch')], rest],
      Watch: [[codex.run('tail -f README.md')], [gate()]],
    };
    model.script = ({ prompt, step }) => script[prompt][step];
    await parley.open();
    await parley.send('Delegate');
    await parley.button('Allow').click();
    await expect.poll(() => parley.agentProcesses(/^tail -f/)).toHaveLength(1);
    await expect(parley.status).not.toContainText('Ready');
    await parley.button('Stop').click();
    await expect(parley.button(/watcher.* · stopped/)).toBeVisible();
    await expect.poll(() => parley.agentProcesses(/^tail -f/)).toEqual([]);
    await expect(parley.button('Stop')).toHaveCount(0);
  });
