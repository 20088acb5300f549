import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
/** The methods of an object on another thread. */
export type Across<Service> = {
  readonly [Name in keyof Service]: Service[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export type Use<Service> = <Result>(work: (service: Across<Service>) => Promise<Result>) => Promise<Result>;

/** Left to itself, V8 lets a busy thread's garbage grow to several times this. */
const YOUNG_MEGABYTES = 24;

/** A thread that runs only while it is used, because an idle one holds some 20 MB. */
export function onDemandWorker<Service>(path: string, workerData: unknown, idleMs: number): Use<Service> {
  let running: { worker: Worker; service: Across<Service> } | null = null;
  let timer: NodeJS.Timeout | undefined;
  const failures = new Set<(error: unknown) => void>();

  function start(): NonNullable<typeof running> {
    const worker = new Worker(path, {
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
    }).on('error', (error) => {
      running = null;
      for (const fail of failures) fail(error);
    });
    return { worker, service: wrap(nodeEndpoint(worker)) as Across<Service> };
  }

  function stop(): void {
    void running?.worker.terminate();
    running = null;
  }

  return async (work) => {
    const failure = Promise.withResolvers<never>();
    failures.add(failure.reject);
    clearTimeout(timer);
    try {
      return await Promise.race([work((running ??= start()).service), failure.promise]);
    } finally {
      failures.delete(failure.reject);
      if (failures.size === 0) timer = setTimeout(stop, idleMs).unref();
    }
  };
}
