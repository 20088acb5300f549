import { type Remote, wrap } from 'comlink';

/** A worker that starts with its first call, and again with the next call after it has failed or been ended. */
export class LazyWorker<Service> {
  readonly #create: () => Worker;
  readonly #unanswered = new Set<PromiseWithResolvers<never>>();
  #running: { readonly worker: Worker; readonly service: Remote<Service> } | undefined;

  constructor(create: () => Worker) {
    this.#create = create;
  }

  /** Undefined while no worker runs. */
  get service(): Remote<Service> | undefined {
    return this.#running?.service;
  }

  /** Rejects if the worker fails or is ended first. Comlink alone would wait for ever. */
  call<Result>(ask: (service: Remote<Service>) => Promise<Result>): Promise<Result> {
    if (!this.#running) {
      const worker = this.#create();
      worker.addEventListener('error', () => this.end(new Error('Its worker failed.')));
      this.#running = { worker, service: wrap<Service>(worker) };
    }
    const ended = Promise.withResolvers<never>();
    this.#unanswered.add(ended);
    return Promise.race([ask(this.#running.service), ended.promise]).finally(() =>
      this.#unanswered.delete(ended),
    );
  }

  end(reason: Error): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const { reject } of this.#unanswered) reject(reason);
  }
}
