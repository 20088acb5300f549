/** Runs work one piece at a time, in the order asked. A failure is its caller's, and holds up nothing. */
export class WorkQueue {
  #last: Promise<void> = Promise.resolve();

  /** Resolves when all that has been asked so far is over. */
  get settled(): Promise<void> {
    return this.#last;
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(work);
    this.#last = result.then(
      () => {},
      () => {},
    );
    return result;
  }
}
