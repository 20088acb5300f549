import { setTimeout as sleep } from 'node:timers/promises';
import { Parley } from '../../support/parley.ts';
import { Scratch } from '../../support/scratch.ts';
import { ScriptedModel } from '../../support/scripted-model.ts';
import type { Step } from '../../support/steps.ts';

const WINDOW = { width: 1280, height: 800 };

export interface Session {
  readonly model: ScriptedModel;
  readonly scratch: Scratch;
  readonly parley: Parley;
}

export async function inSession<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
  const model = await ScriptedModel.start();
  const scratch = new Scratch(model.url);
  const parley = new Parley(scratch);
  try {
    const result = await work({ model, scratch, parley });
    if (parley.errors.length > 0) throw new Error(parley.errors.join('\n'));
    return result;
  } finally {
    await parley.end();
    model.close();
    scratch.remove();
  }
}

/** Opens a new chat, and lets its agent finish starting. */
export async function openWarm({ parley }: Session): Promise<void> {
  await parley.open();
  await parley.resize(WINDOW.width, WINDOW.height);
  await parley.option('Model').waitFor();
  await sleep(500);
}

/** A step that tells when the model has reached it, so that the page need not be polled. */
export function milestone(): Step & { readonly reached: Promise<void> } {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { type: 'wait', until: async () => resolve(), reached: promise };
}

/** Types a prompt, and returns the work of sending it and waiting for the model to finish `steps`. */
export async function prepareReply(
  { model, parley }: Session,
  ...steps: Step[]
): Promise<() => Promise<void>> {
  const end = milestone();
  model.reply([...steps, end]);
  await parley.message.fill('Go');
  return async () => {
    await parley.page.keyboard.press('Enter');
    await end.reached;
  };
}
