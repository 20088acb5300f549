import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdentifiedArray } from './identified-array.ts';

test('behaves like a plain array under any edits', () => {
  const edits = fc.array(fc.tuple(fc.constantFrom('append', 'prepend', 'update', 'remove'), fc.nat(60)), {
    maxLength: 60,
  });
  fc.assert(
    fc.property(edits, (steps) => {
      let array = IdentifiedArray.empty();
      let plain = [];
      let count = 0;
      const fresh = (length) => Array.from({ length }, () => ({ id: String(count++), version: 0 }));
      const appendAll = (to, elements) => elements.reduce((result, element) => result.append(element), to);
      const bump = (element) => ({ ...element, version: element.version + 1 });

      for (const [kind, number] of steps) {
        const id = String(number);
        const added = fresh(number % 40);
        if (kind === 'append') [array, plain] = [appendAll(array, added), [...plain, ...added]];
        if (kind === 'prepend')
          [array, plain] = [array.prepend(appendAll(IdentifiedArray.empty(), added)), [...added, ...plain]];
        if (kind === 'update')
          [array, plain] = [
            array.update(id, bump),
            plain.map((element) => (element.id === id ? bump(element) : element)),
          ];
        if (kind === 'remove')
          [array, plain] = [array.remove(id), plain.filter((element) => element.id !== id)];
      }
      expect([...array]).toEqual(plain);
      expect(plain.map(({ id }) => array.get(id))).toEqual(plain);
    }),
    { seed: 1, numRuns: 60 },
  );
});
