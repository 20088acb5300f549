/** Remembers at least the last `capacity` ids, in bounded memory. */
export class RecentIDs {
  readonly #capacity: number;
  #current = new Set<string>();
  #previous = new Set<string>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Notes the id, and tells whether it was seen before. */
  isRepeat(id: string): boolean {
    if (this.#current.has(id) || this.#previous.has(id)) return true;
    if (this.#current.size === this.#capacity) [this.#previous, this.#current] = [this.#current, new Set()];
    this.#current.add(id);
    return false;
  }
}
