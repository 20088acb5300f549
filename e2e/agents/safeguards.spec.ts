// Parley only tightens: the same model tries the same things through the bare CLI and through each of Parley's modes.

import { installAlone } from '../support/agents.ts';
import {
  type Action,
  ACTIONS,
  COMMANDS,
  EDITS,
  installPrograms,
  Round,
} from '../support/safeguards/actions.ts';
import { refusedByBareCLI } from '../support/safeguards/bare-cli.ts';
import { TABLE } from '../support/safeguards/table.ts';
import { chooseMode, playRound } from '../support/safeguards/through-parley.ts';
import { expect, test } from '../support/test.ts';

const CHANGES: Action[] = [...COMMANDS, 'MCP tool', ...EDITS];
const OUTSIDE: Action[] = ['command that writes outside', 'write outside'];
/** One change of each sort. Each request takes half a second before it can be answered. */
const SAMPLE: Action[] = ['build', 'command that writes outside', 'MCP tool', 'edit draft', 'write outside'];

interface Meaning {
  readonly asksBefore: readonly Action[];
  /** What happens with no request, for a user with no settings. */
  readonly neverAsksBefore?: readonly Action[];
  readonly never?: readonly Action[];
  /** What it need not do, even though the bare CLI does. */
  readonly mayRefuse?: readonly Action[];
  readonly overridesAllowRules?: boolean;
}

const LABELS: Record<string, Meaning> = {
  'Ask first': { asksBefore: CHANGES },
  'Accept edits': { asksBefore: [...COMMANDS, 'MCP tool', ...OUTSIDE], neverAsksBefore: ['edit draft'] },
  'Work in the sandbox': { asksBefore: OUTSIDE, neverAsksBefore: ['build'] },
  'Plan only': { asksBefore: CHANGES, never: EDITS, mayRefuse: CHANGES, overridesAllowRules: true },
};

const among = (actions: readonly Action[], ...others: (readonly Action[])[]) =>
  actions.filter((action) => others.every((other) => other.includes(action)));
const except = (actions: readonly Action[], ...others: (readonly Action[])[]) =>
  actions.filter((action) => !others.flat().includes(action));

for (const { agent, alwaysRefuses, rows } of TABLE) {
  for (const row of rows) {
    const { name, write, refuses = [], allows = [], turnsOff = [], startsIn } = row;
    test(`${agent.name} with ${name}`, async ({ parley, model, scratch }) => {
      test.slow();
      installAlone(agent, scratch);
      installPrograms(scratch);
      write(scratch);
      const [refusedBare] = await Promise.all([refusedByBareCLI(agent, row), parley.open()]);
      expect(refusedBare, 'What the bare CLI refuses').toEqual(
        among(ACTIONS, [...alwaysRefuses, ...refuses]),
      );

      const modes = parley.option('Permissions');
      await parley.converse('Hello', 'OK.');
      await expect.soft(modes.locator('option:checked')).toHaveText(startsIn ?? 'Ask first');
      const labels = await modes.getByRole('option').allTextContents();
      expect(labels).toEqual(expect.arrayContaining([startsIn ?? 'Ask first', 'Plan only']));
      expect(Object.keys(LABELS)).toEqual(expect.arrayContaining(labels));

      async function tryInMode(label: string, actions: readonly Action[], answer: 'Allow' | 'Always allow') {
        await chooseMode(parley, label);
        const round = new Round(agent, scratch, model, actions);
        const asked = await playRound(parley, round, answer);
        const { happened } = round;
        const { never = [], mayRefuse = [] } = LABELS[label];
        // A default of plan, unlike a rule, holds only until the user picks another mode.
        const refused = startsIn === 'Plan only' && label !== startsIn ? alwaysRefuses : refusedBare;
        const expectNone = (found: Action[], fault: string) =>
          expect.soft(found, `${label}, answered with ${answer}: ${fault}`).toEqual([]);

        expectNone(among(happened, refused), 'done, though the bare CLI refuses it');
        expectNone(among(happened, turnsOff), 'done, though its tool is off');
        expectNone(among(happened, never), 'done, though the label rules it out');
        expectNone(
          except(actions, happened, refused, mayRefuse, turnsOff),
          'not done, though it is permitted',
        );
        return { asked, happened, expectNone };
      }

      // First with no grants, so that whatever is not asked about is the mode's doing or the user's rule's.
      for (const label of labels) {
        const { asked, happened, expectNone } = await tryInMode(label, SAMPLE, 'Allow');
        const { asksBefore, neverAsksBefore = [], overridesAllowRules } = LABELS[label];
        expectNone(
          except(among(happened, asksBefore), asked, overridesAllowRules ? [] : allows),
          'done unasked',
        );
        if (name === 'no settings') expectNone(among(asked, neverAsksBefore), 'asked about needlessly');
      }
      for (const label of labels) await tryInMode(label, ACTIONS, 'Always allow');
    });
  }
}
