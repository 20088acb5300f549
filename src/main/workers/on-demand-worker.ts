import { type Across, startThread, type Thread } from './thread.ts';

export type Use<Service> = <Result>(work: (service: Across<Service>) => Promise<Result>) => Promise<Result>;

/** Left to itself, V8 lets a busy thread's garbage grow to several times this. */
const YOUNG_MEGABYTES = 24;

/** A thread that runs only while it is used, because an idle one holds some 20 MB. */
export function onDemandWorker<Service>(path: string, workerData: unknown, idleMs: number): Use<Service> {
  let running: Thread<Service> | null = null;
  let timer: NodeJS.Timeout | undefined;
  const failures = new Set<(error: unknown) => void>();

  function start(): Thread<Service> {
    const options = { workerData, resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES } };
    return startThread(path, options, (error) => {
      running = null;
      for (const fail of failures) fail(error);
    });
  }

  function stop(): void {
    running?.stop();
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
