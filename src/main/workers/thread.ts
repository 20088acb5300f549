import { Worker, type WorkerOptions } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';

/** The methods of an object on another thread. */
export type Across<Service> = {
  readonly [Name in keyof Service]: Service[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Thread<Service> {
  readonly service: Across<Service>;
  /** Ends it without a call to `onDeath`. */
  stop(): void;
}

/** Calls that a dead thread has not answered never settle, so `onDeath` must deal with them. */
export function startThread<Service>(
  path: string,
  options: WorkerOptions,
  onDeath: (error: Error) => void,
): Thread<Service> {
  const worker = new Worker(path, options);
  let cause: Error | undefined;
  const exited = (code: number): void =>
    onDeath(
      new Error(`One of Parley’s threads stopped (${cause?.message ?? `exit code ${code}`}).`, { cause }),
    );
  worker.on('error', (error) => (cause = error)).on('exit', exited);
  return {
    service: wrap(nodeEndpoint(worker)) as Across<Service>,
    stop: () => void worker.off('exit', exited).terminate(),
  };
}
