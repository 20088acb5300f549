// Takes the README's picture: `npm run screenshot`.
import { expect } from '@playwright/test';
import { Parley } from '../support/parley.ts';
import { Scratch } from '../support/scratch.ts';
import { ScriptedModel } from '../support/scripted-model.ts';
import { DEMO_ARGUMENTS, prepareTour } from './tour.ts';

const model = await ScriptedModel.start();
const scratch = new Scratch(model.url, 'home/demo-project');
const parley = new Parley(scratch);
model.script = prepareTour(scratch);
try {
  await parley.open(...DEMO_ARGUMENTS);
  await parley.resize(1180, 900);
  await parley.send('Make the retry helper back off');
  await parley.button('Allow').click();
  await expect(parley.request).toContainText('sh check.sh');
  await parley.button('Allow').click();
  await expect(parley.status).toContainText('Ready');
  await parley.page.mouse.move(0, 0);
  await parley.page.screenshot({ path: 'docs/screenshot.png' });
} finally {
  await parley.end();
  model.close();
  scratch.remove();
}
