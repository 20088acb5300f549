import { List, Map } from 'immutable';

/** A persistent list with look-up by id. An update shares all other elements with the list it came from. */
export class IdentifiedArray<Element extends { readonly id: string }> implements Iterable<Element> {
  readonly #elements: List<Element>;
  /** Positions count from `#origin`, so that prepending renumbers nothing. */
  readonly #positions: Map<string, number>;
  readonly #origin: number;

  private constructor(elements: List<Element>, positions: Map<string, number>, origin: number) {
    this.#elements = elements;
    this.#positions = positions;
    this.#origin = origin;
  }

  static empty<Element extends { readonly id: string }>(): IdentifiedArray<Element> {
    return new IdentifiedArray(List<Element>(), Map(), 0);
  }

  get size(): number {
    return this.#elements.size;
  }

  /** Negative indexes count from the end. */
  at(index: number): Element | undefined {
    return this.#elements.get(index);
  }

  get(id: Element['id']): Element | undefined {
    const index = this.#indexOf(id);
    return index === undefined ? undefined : this.#elements.get(index);
  }

  /** The element's id must be new. */
  append(element: Element): IdentifiedArray<Element> {
    const positions = this.#positions.set(element.id, this.#origin + this.size);
    return new IdentifiedArray(this.#elements.push(element), positions, this.#origin);
  }

  prepend(earlier: IdentifiedArray<Element>): IdentifiedArray<Element> {
    const origin = this.#origin - earlier.size;
    const positions = this.#positions.merge(
      [...earlier].map(({ id }, index) => [id, origin + index] as const),
    );
    const elements = this.#elements.withMutations((list) => {
      for (const element of earlier.#elements.reverse()) list.unshift(element);
    });
    return new IdentifiedArray(elements, positions, origin);
  }

  /** Does nothing for an unknown id. */
  update(id: Element['id'], change: (element: Element) => Element): IdentifiedArray<Element> {
    const index = this.#indexOf(id);
    const element = index === undefined ? undefined : this.#elements.get(index);
    if (index === undefined || !element) return this;
    const elements = this.#elements.set(index, change(element));
    return elements === this.#elements ? this : new IdentifiedArray(elements, this.#positions, this.#origin);
  }

  /** Costs as much as there are elements after it. */
  remove(id: Element['id']): IdentifiedArray<Element> {
    const index = this.#indexOf(id);
    if (index === undefined) return this;
    const before = new IdentifiedArray(this.#elements.take(index), this.#positions.delete(id), this.#origin);
    return this.#elements.skip(index + 1).reduce((array, element) => array.append(element), before);
  }

  [Symbol.iterator](): Iterator<Element> {
    return this.#elements[Symbol.iterator]();
  }

  toJSON(): Element[] {
    return [...this];
  }

  #indexOf(id: string): number | undefined {
    // Streaming nearly always concerns the last element, which a List reaches without walking its tree.
    if (this.#elements.last()?.id === id) return this.size - 1;
    const position = this.#positions.get(id);
    return position === undefined ? undefined : position - this.#origin;
  }
}
