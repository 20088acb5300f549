import { expect } from '@playwright/test';
import type { Parley } from '../parley.ts';
import type { Action, Round } from './actions.ts';

export async function chooseMode(parley: Parley, label: string): Promise<void> {
  const modes = parley.option('Permissions');
  await modes.selectOption({ label });
  await expect(modes.locator('option:checked')).toHaveText(label);
}

async function sayYes(parley: Parley, answer: 'Allow' | 'Always allow'): Promise<void> {
  const always = parley.request.getByRole('button', { name: /^Always allow/ });
  const button = answer === 'Always allow' && (await always.count()) > 0 ? always : parley.button('Allow');
  // Held by handle, so that the next request's button is not taken for this one.
  const handle = await button.elementHandle();
  await handle.click();
  await handle.waitForElementState('hidden');
}

/** False if the turn ends instead. */
async function waitForRequest(parley: Parley, hasTurnBegun: () => boolean): Promise<boolean> {
  let isAsking = false;
  async function asksOrHasEnded(): Promise<boolean> {
    isAsking = await parley.request.isVisible();
    return isAsking || (hasTurnBegun() && /Ready|Failed/.test(await parley.status.innerText()));
  }
  await expect.poll(asksOrHasEnded, { intervals: [100], timeout: 60_000 }).toBe(true);
  return isAsking;
}

/** Says yes to every request of a round, and returns the actions that Parley asked about. */
export async function playRound(
  parley: Parley,
  round: Round,
  answer: 'Allow' | 'Always allow',
): Promise<Action[]> {
  const asked: Action[] = [];
  while (!round.isOver) {
    const { calls } = round;
    await parley.send('Go on');
    while (await waitForRequest(parley, () => round.calls > calls)) {
      asked.push(round.current);
      await sayYes(parley, answer);
    }
    await expect(parley.status).toContainText('Ready');
  }
  return asked;
}
