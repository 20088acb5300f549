import { readFileSync } from 'node:fs';
import { installAlone } from '../support/agents.ts';
import {
  codexOnDefaultModel as codex,
  spawnSubagent,
  waitForSubagent,
} from '../support/codex-default-model.ts';
import { say } from '../support/steps.ts';
import { expect, test } from '../support/test.ts';

test.beforeEach(({ scratch }) => installAlone(codex, scratch));

test('a subagent asks before it edits', async ({ parley, model, scratch }) => {
  const script = {
    Delegate: [[spawnSubagent('fix_readme', 'Fix it')], [waitForSubagent], [say('All done.')]],
    'Fix it': [...codex.edit('README.md', 'Says hello.', 'Says goodbye.'), [say('Fixed.')]],
  };
  model.script = ({ prompt, step }) => script[prompt][step];
  await parley.open();
  await parley.send('Delegate');
  await expect(parley.request).toContainText('Says goodbye.');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('All done.');
  expect(readFileSync(scratch.path('README.md'), 'utf8')).toContain('Says goodbye.');
  expect(model.requests.filter((request) => request.isFromSubagent)).toHaveLength(2);
});
