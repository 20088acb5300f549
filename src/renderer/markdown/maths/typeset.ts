// A short formula can take for ever, by macros or by nesting, so TeX is read in a worker that can be ended.
import { toAssistantError } from '@parley/agent-chat';
import { LazyWorker } from '../../workers/lazy-worker.ts';

export type Typesetting = { readonly mathML: string } | { readonly error: string };
export type Typesetter = (tex: string, isDisplay: boolean) => Typesetting;

const DEADLINE_MS = 2000;

const worker = new LazyWorker<Typesetter>(
  () => new Worker(new URL('worker.ts', import.meta.url), { type: 'module' }),
);
let queue: Promise<unknown> = Promise.resolve();

async function typesetNow(tex: string, isDisplay: boolean): Promise<Typesetting> {
  // Loading does not count against the deadline.
  if (!worker.service)
    await Promise.all([worker.call(async (run) => run('x', false)), import('temml/dist/Temml-Local.css')]);
  const timer = setTimeout(() => worker.end(new Error('It took too long.')), DEADLINE_MS);
  return worker.call(async (run) => run(tex, isDisplay)).finally(() => clearTimeout(timer));
}

/** One at a time, so that each has the whole of its deadline. */
export function typeset(tex: string, isDisplay: boolean): Promise<Typesetting> {
  const result = queue
    .then(() => typesetNow(tex, isDisplay))
    .catch((error: unknown) => ({ error: toAssistantError(error).message }));
  queue = result;
  return result;
}
