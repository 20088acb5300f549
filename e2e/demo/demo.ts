import { runApp } from '../../scripts/run-app.ts';
import { DISPLAY_ENVIRONMENT } from '../support/display-environment.ts';
import { Scratch } from '../support/scratch.ts';
import { ScriptedModel } from '../support/scripted-model.ts';
import { DEMO_ARGUMENTS, prepareTour } from './tour.ts';

const model = await ScriptedModel.start();
const scratch = new Scratch(model.url, 'demo-project');
model.script = prepareTour(scratch);
console.log(
  'This is the real Claude Code with a scripted model, in a scratch project. Any prompt starts the tour.',
);
try {
  await runApp(
    [...process.argv.slice(2), ...DEMO_ARGUMENTS, `--user-data-dir=${scratch.data}`, scratch.project],
    { ...DISPLAY_ENVIRONMENT, ...scratch.env },
  );
} finally {
  model.close();
  scratch.remove();
}
