import { gate, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { paragraphs, topRow } from './support/transcript.ts';

for (const gesture of ['the wheel', 'PageUp']) {
  test(`after ${gesture} the row being read stays still while a reply streams, until the user jumps back`, async ({
    parley,
    model,
  }) => {
    const [more, last] = [gate(), gate()];
    model.reply([
      say(paragraphs(0, 80)),
      more,
      say(paragraphs(80, 160), { characters: 100, intervalMs: 5 }),
      last,
      say(paragraphs(160, 200)),
    ]);
    await parley.open();
    await parley.send('Go');
    await expect(parley.transcript.getByText('Paragraph 79.')).toBeInViewport();
    await expect(parley.button('Jump to latest')).toBeHidden();

    await parley.transcript.hover();
    await (gesture === 'PageUp' ? parley.page.keyboard.press('PageUp') : parley.page.mouse.wheel(0, -500));
    await expect(parley.button('Jump to latest')).toBeVisible();
    const reading = await topRow(parley);
    const height = () => parley.transcript.evaluate((log) => log.scrollHeight);
    const before = await height();
    more.open();
    await expect.poll(height).toBeGreaterThan(before * 1.7);
    expect(await topRow(parley)).toEqual(reading);

    await parley.button('Jump to latest').click();
    last.open();
    await expect(parley.transcript.getByText('Paragraph 199.')).toBeInViewport();
  });
}

test('a card can be clicked while the transcript is scrolling along with a reply', async ({
  parley,
  model,
}) => {
  model.reply([say(paragraphs(0, 2000), { characters: 20, intervalMs: 10 })]);
  await parley.open();
  await parley.send('Go');
  await expect(parley.transcript.getByText('Paragraph 40.')).toBeAttached();
  const isRowUnderPointer = (log) =>
    document
      .elementFromPoint(log.offsetParent.offsetLeft + log.clientWidth / 2, 300)
      .closest('[data-row]') !== null;
  expect(await parley.transcript.evaluate(isRowUnderPointer)).toBe(true);
});

test('a copy across rows that are no longer drawn reads them from the model', async ({ parley, model }) => {
  model.reply([say(paragraphs(0, 200))]);
  await parley.open();
  await parley.converse('Go', 'Paragraph 199.');
  await parley.transcript.getByText('Paragraph 199.').selectText();
  await parley.transcript.evaluate((log) => (log.scrollTop = 0));
  await parley.transcript.getByText('Paragraph 1.').evaluate((first) => {
    const { endContainer, endOffset } = getSelection().getRangeAt(0);
    getSelection().setBaseAndExtent(first, 0, endContainer, endOffset);
  });
  await expect(parley.transcript.getByText('Paragraph 100.')).toHaveCount(0);

  await parley.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.copy());
  const copied = async () => (await parley.clipboard()).split(/\n+/).filter(Boolean);
  await expect.poll(copied).toEqual(paragraphs(1, 200).trim().split('\n\n'));
});
