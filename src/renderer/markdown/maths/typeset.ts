// A short formula can take for ever, by macros or by nesting, so TeX is read in a worker that can be ended.
import { type Remote, wrap } from 'comlink';

export type Typesetting = { readonly mathML: string } | { readonly error: string };
export type Typesetter = (tex: string, isDisplay: boolean) => Typesetting;

const DEADLINE_MS = 2000;

let current:
  | { readonly worker: Worker; readonly run: Remote<Typesetter>; readonly loaded: Promise<unknown> }
  | undefined;
let queue: Promise<unknown> = Promise.resolve();

function start(): NonNullable<typeof current> {
  const worker = new Worker(new URL('worker.ts', import.meta.url), { type: 'module' });
  const run = wrap<Typesetter>(worker);
  return { worker, run, loaded: Promise.all([run('x', false), import('temml/dist/Temml-Local.css')]) };
}

async function typesetNow(tex: string, isDisplay: boolean): Promise<Typesetting> {
  const { worker, run, loaded } = (current ??= start());
  await loaded;
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      worker.terminate();
      current = undefined;
      resolve({ error: 'It took too long.' });
    }, DEADLINE_MS);
    void run(tex, isDisplay).then((result) => {
      clearTimeout(timer);
      resolve(result);
    });
  });
}

/** One at a time, so that each has the whole of its deadline. */
export function typeset(tex: string, isDisplay: boolean): Promise<Typesetting> {
  const result = queue.then(() => typesetNow(tex, isDisplay));
  queue = result;
  return result;
}
