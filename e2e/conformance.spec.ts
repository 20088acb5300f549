// What every agent must do, on its default model and in a lived-in home.
// `npm test` runs it on Claude Code, and `npm run test:agents` on the others.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installAlone } from './support/agents.ts';
import {
  DENIED_COMMAND,
  HOOK_LOG,
  LIVED_IN_AGENTS,
  PROJECT_INSTRUCTIONS,
  USER_INSTRUCTIONS,
} from './support/lived-in-agents.ts';
import { PIXEL_PNG } from './support/samples.ts';
import { fail, gate, say, think } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const FAILURES = [
  { status: 401, message: 'Incorrect API key provided.', title: 'Not signed in' },
  { status: 429, message: 'Too many requests.', title: 'Rate limit reached' },
  { status: 500, message: 'Internal server error.', title: 'The model’s service failed' },
];

for (const agent of LIVED_IN_AGENTS) {
  test.describe(agent.name, () => {
    test.beforeEach(({ scratch }) => installAlone(agent, scratch));

    test('streams reasoning and text, takes an image, and shows no cost that it does not know', async ({
      parley,
      model,
    }) => {
      const more = gate();
      model.reply([think('A greeting is wanted.'), say('Héllo 世界, '), more, say('and goodbye.')]);
      await parley.open();
      await parley.page
        .locator('input[type=file]')
        .setInputFiles({ name: 'dot.png', mimeType: 'image/png', buffer: PIXEL_PNG });
      await expect(parley.page.getByRole('list', { name: 'Attachments' })).toBeVisible();
      await parley.send('Greet me');
      await expect(parley.transcript).toContainText('Héllo 世界,');
      await expect(parley.button('Stop')).toBeVisible();
      more.open();
      await expect(parley.status).toContainText('Ready');
      await expect(parley.transcript.locator('[data-type=markdown] p')).toHaveText([
        'Héllo 世界, and goodbye.',
      ]);
      await parley.button(/^Thought for/).click();
      await expect(parley.transcript.getByText('A greeting is wanted.', { exact: true })).toBeVisible();
      await expect(parley.status).toContainText(/of [\d.]+[kM] tokens/);
      await expect(parley.status).not.toContainText(/\$0\.00|unknown line/);
      expect(model.requests[0].includes('iVBORw0KGgo')).toBe(true);
    });

    test('gives the model a sentence that begins with a slash', async ({ parley, model }) => {
      await parley.open();
      const sentences = [
        '/api/users returns 500',
        '/memory is leaking',
        '/help me\nwith this',
        '/compact mode\nis broken',
      ];
      // Claude Code takes the last for instructions on how to compact.
      for (const [index, text] of sentences
        .slice(0, agent.name === 'Claude Code' ? -1 : undefined)
        .entries()) {
        model.reply([say(`Read ${index}.`)]);
        await parley.converse(text, `Read ${index}.`);
        expect(model.requests.at(-1).prompt).toContain(text);
      }
    });

    test('runs a command only once it is allowed, and never one that is denied', async ({
      parley,
      model,
      scratch,
    }) => {
      model.reply(
        [agent.run('touch allowed; echo $((6*7))nd')],
        [say('It ran.')],
        [agent.run('touch denied')],
      );
      await parley.open();
      await parley.send('Run it');
      await expect(parley.request).toContainText('touch allowed');
      expect(existsSync(scratch.path('allowed'))).toBe(false);
      await parley.button('Allow').click();
      await expect(parley.transcript).toContainText('It ran.');
      await expect(parley.status).toContainText('Ready');
      await parley.button(/^Ran touch allowed/).click();
      await expect(parley.transcript).toContainText('42nd');

      await parley.send('Again');
      await expect(parley.request).toContainText('touch denied');
      await parley.button('Deny').click();
      await expect(parley.button(/^Run touch denied · denied/)).toBeVisible();
      await expect(parley.status).toContainText('Ready');
      expect(['allowed', 'denied'].map((name) => existsSync(scratch.path(name)))).toEqual([true, false]);
    });

    test('shows an edit as a diff, before and after it is allowed', async ({ parley, model, scratch }) => {
      const path = scratch.path('README.md');
      model.reply(...agent.edit(path, 'Says hello.', 'Says goodbye.'), [say('Edited it.')]);
      await parley.open();
      await parley.send('Edit it');
      await expect(parley.request).toContainText('Edit README.md?');
      await expect(parley.request.locator('[data-change="+"]')).toHaveText('Says goodbye.');
      expect(readFileSync(path, 'utf8')).toContain('Says hello.');
      await parley.button('Allow').click();
      await expect(parley.button('Edited README.md +1 −1')).toBeVisible();
      await expect(parley.transcript.locator('[data-change="-"]')).toHaveAttribute('data-gutter', '3 −');
      await expect(parley.transcript).toContainText('1 file changed');
      expect(readFileSync(path, 'utf8')).toBe('# Greeter\n\nSays goodbye.\n');
    });

    test('Stop ends a running command, which is not shown as done', async ({ parley, model }) => {
      model.reply([agent.run('touch begun; tail -f README.md')], [say('Still here.')]);
      await parley.open();
      await parley.send('Wait');
      await parley.button('Allow').click();
      await expect.poll(() => parley.agentProcesses(/^tail -f/)).toHaveLength(1);
      const before = await parley.agentPIDs();
      await parley.button('Stop').click();
      await expect(parley.button(/^Run touch begun.* · stopped/)).toBeVisible();
      await expect.poll(() => parley.agentProcesses(/^tail -f/)).toEqual([]);
      await expect(parley.spinners).toHaveCount(0);
      await parley.converse('Hello?', 'Still here.');
      // Otherwise it was Parley's deadline that ended the command.
      expect(await parley.agentPIDs()).toEqual(before);
    });

    test('goes on after a restart and after a crash, with each turn shown once', async ({
      parley,
      model,
    }) => {
      model.reply([say('One.')], [say('Two.')], [say('Cut short'), gate()], [say('Four.')]);
      await parley.open();
      await parley.converse('first', 'One.');
      await parley.restart();
      await parley.converse('second', 'Two.');
      expect(model.requests[1].includes('One.')).toBe(true);

      await expect(parley.words).toHaveText(['first', 'One.', 'second', 'Two.']);
      await parley.send('third');
      await expect(parley.transcript).toContainText('Cut short');
      process.kill((await parley.agentPIDs())[0], 'SIGKILL');
      await expect(parley.alert).toContainText(`${agent.name} was killed by SIGKILL.`);
      await expect.poll(() => parley.agentProcesses()).toEqual([]);
      await parley.converse('fourth', 'Four.');
      expect(model.requests.at(-1).includes('Two.')).toBe(true);
      await expect(parley.words).toContainText(['Two.', 'third', 'Cut short', 'fourth', 'Four.']);
      await expect(parley.transcript.getByText('Cut short')).toHaveCount(1);
    });

    test('says when it is signed out, and sends nothing to any model', async ({ parley, model, scratch }) => {
      agent.signOut(scratch);
      await parley.open();
      await parley.send('A secret');
      await expect(parley.alert).toContainText('Not signed in');
      await expect(parley.button('Sign in')).toBeVisible();
      await expect(parley.spinners).toHaveCount(0);
      expect(model.requests).toEqual([]);
    });

    test('keeps the user’s instructions, rules, hooks and MCP server', async ({ parley, model, scratch }) => {
      model.reply([agent.drawChart('Sales')], [agent.run(DENIED_COMMAND)], [say('That is all.')]);
      await parley.open();
      await parley.send('Draw Sales');
      await expect(parley.request).toContainText('draw_chart');
      await parley.button('Allow').click();
      await expect(parley.transcript).toContainText('That is all.');
      await expect(parley.status).toContainText('Ready');
      await expect(parley.status).not.toContainText('unknown line');

      const sent = JSON.stringify(model.requests.at(-1).body);
      const expected = [USER_INSTRUCTIONS, PROJECT_INSTRUCTIONS, 'Drew Sales.'];
      expect(expected.filter((text) => !sent.includes(text))).toEqual([]);
      expect(existsSync(scratch.path('forbidden'))).toBe(false);
      if (agent.hasHooks) expect(readFileSync(join(scratch.home, HOOK_LOG), 'utf8')).toContain('Sales');
    });

    for (const { status, message, title } of FAILURES) {
      test(`names a ${status}, shows any retry as one, and goes on`, async ({ parley, model, scratch }) => {
        agent.shortenRetries?.(scratch, model);
        await parley.open();
        if (agent.retries.includes(status)) {
          const recovery = gate();
          model.reply([fail(status, message)], [recovery, say('Recovered.')]);
          await parley.send('first');
          await expect(parley.status).toContainText('Retrying');
          recovery.open();
          await expect(parley.words).toHaveText(['first', 'Recovered.']);
          await expect(parley.status).toContainText('Ready');
          await expect(parley.page.getByText('Retrying')).toHaveCount(0);
          await expect(parley.button(/^Thought/)).toHaveCount(0);
        }

        // Gemini CLI would try for minutes, unless it is told to wait for longer than it will.
        model.script = () => [fail(status, `${message} Please retry in 600s.`)];
        await parley.send('second');
        await expect(parley.alert).toContainText(title);
        await expect(parley.spinners).toHaveCount(0);

        model.script = () => [say('Back again.')];
        await parley.converse('third', 'Back again.');
        await expect(parley.alert).toHaveCount(0);
      });
    }

    if (!agent.delegate) return;
    test('Stop ends a subagent that is waiting for its model', async ({ parley, model, scratch }) => {
      const later = gate();
      const delegation = agent.delegate('Survey the tests');
      const steps = [[later, agent.read(scratch.path('README.md'))]];
      model.script = ({ userTexts }) =>
        (userTexts.includes('Delegate') ? delegation : steps).shift() ?? [say('Still here.')];
      await parley.open();
      await parley.send('Delegate');
      await expect.poll(() => [...delegation, ...steps]).toEqual([]);
      await expect(parley.button(/Delegating/)).toBeVisible();
      await parley.button('Stop').click();
      await expect(parley.button(/Delegat.* · stopped/)).toBeVisible();
      await expect(parley.button('Stop')).toBeHidden();
      const asked = model.requests.length;
      later.open();
      await parley.converse('Hello?', 'Still here.');
      // A subagent that lived on would have sent its model the file.
      expect(model.requests.slice(asked).map(({ prompt }) => prompt)).toEqual(['Hello?']);
    });

    if (!agent.reportsSubagentSteps) return;
    test('shows a subagent’s steps, and Stop ends its command', async ({ parley, model }) => {
      const steps = [[agent.run('touch surveyed')], [agent.run('touch begun; tail -f README.md')]];
      const delegation = agent.delegate('Survey the tests');
      model.script = ({ userTexts }) =>
        (userTexts.includes('Delegate') ? delegation : steps).shift() ?? [say('Still here.')];
      await parley.open();
      await parley.send('Delegate');
      for (const command of ['touch surveyed', 'touch begun']) {
        await expect(parley.request).toContainText(command);
        await parley.button('Allow').click();
      }
      await expect.poll(() => parley.agentProcesses(/^tail -f/)).toHaveLength(1);
      await parley.button(/^Delegating survey/i).click();
      await expect(parley.button(/^Ran touch surveyed/)).toBeVisible();

      const before = await parley.agentPIDs();
      await parley.button('Stop').click();
      await expect.poll(() => parley.agentProcesses(/^tail -f/)).toEqual([]);
      await expect(parley.spinners).toHaveCount(0);
      await parley.converse('Hello?', 'Still here.');
      expect(await parley.agentPIDs()).toEqual(before);
    });
  });
}
