import { installAlone, TESTED_AGENTS } from './support/agents.ts';
import { fail, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const hasImage = (request) => /image\/(png|jpeg)/.test(JSON.stringify(request.body.messages));

for (const agent of TESTED_AGENTS) {
  test(`${agent.name}: after a refused attachment the chat goes on, and the agent still knows the earlier turns`, async ({
    parley,
    model,
    scratch,
  }) => {
    installAlone(agent, scratch);
    let replies = 0;
    model.script = (request) =>
      hasImage(request) ? [fail(400, 'That is not allowed.')] : [say(`Reply ${++replies}.`)];
    async function sendWithImage(text) {
      await parley.page.screenshot({
        path: scratch.path('shot.png'),
        clip: { x: 0, y: 0, width: 64, height: 64 },
      });
      await parley.page.locator('input[type=file]').setInputFiles(scratch.path('shot.png'));
      await expect(parley.page.getByRole('list', { name: 'Attachments' })).toBeVisible();
      await parley.send(text);
      await expect(parley.button('Go on without it')).toBeVisible();
    }
    await parley.open();
    await parley.converse('Remember the zebra', 'Reply 1.');

    await sendWithImage('Look at this');
    await parley.button('Go on without it').click();
    await expect(parley.transcript).toContainText('Reply 2.');
    await expect(parley.status).toContainText('Ready');

    await sendWithImage('And at the giraffe');
    await parley.restart();
    await parley.converse('Never mind', 'Reply 3.');
    expect(['zebra', 'Reply 2.', 'giraffe'].map((text) => model.requests.at(-1).includes(text))).toEqual([
      true,
      true,
      true,
    ]);
  });
}
