import { type Across, startThread, type Thread } from './thread.ts';

type Methods = Record<string, (...args: unknown[]) => unknown>;

interface Call extends PromiseWithResolvers<unknown> {
  readonly name: string;
  readonly args: unknown[];
  /** The thread has died once while this call was the next to be answered. */
  isSuspect: boolean;
}

/**
 * A thread that answers calls in order. If it dies, a new one gets the unanswered calls, of which the first may
 * already have been carried out. If that one dies on the same call, the call rejects with what `onDeath` returns.
 */
export function restartingWorker<Service>(
  path: string,
  workerData: unknown,
  onDeath: (error: Error) => Error,
): Across<Service> {
  const unanswered = new Set<Call>();
  let thread: Thread<Methods> | null = null;

  function send(call: Call): void {
    // The last answers of a dead thread arrive just before its exit, and their promises must settle first.
    thread ??= startThread<Methods>(path, { workerData }, (error) => setImmediate(restart, error));
    void thread.service[call.name]?.(...call.args)
      .then(call.resolve, call.reject)
      .then(() => unanswered.delete(call));
  }

  function restart(error: Error): void {
    thread = null;
    const [first] = unanswered;
    const failure = onDeath(error);
    if (first?.isSuspect) {
      unanswered.delete(first);
      first.reject(failure);
    } else if (first) first.isSuspect = true;
    for (const call of unanswered) send(call);
  }

  function ask(name: string, args: unknown[]): Promise<unknown> {
    const call = { ...Promise.withResolvers(), name, args, isSuspect: false };
    unanswered.add(call);
    send(call);
    return call.promise;
  }

  return new Proxy(
    {},
    {
      get:
        (_, name: string) =>
        (...args: unknown[]) =>
          ask(name, args),
    },
  ) as Across<Service>;
}
