import { expose } from 'comlink';
import temml from 'temml';
import type { Typesetter } from './typeset.ts';

const MAX_MATHML_LENGTH = 200_000;

expose(((tex, isDisplay) => {
  try {
    // To TeX, a percent sign hides the rest of its line.
    const mathML = temml.renderToString(
      tex.replace(/\\[^]|%/g, (match) => (match === '%' ? '\\%' : match)),
      {
        displayMode: isDisplay,
        throwOnError: true,
        wrap: isDisplay ? 'none' : 'tex',
        maxSize: [20, 200],
        // Each formula is typeset alone, so a reference has nothing to link to.
        macros: { '\\ref': '\\text{#1}', '\\eqref': '\\text{(#1)}' },
      },
    );
    return mathML.length > MAX_MATHML_LENGTH ? { error: 'It is too large.' } : { mathML };
  } catch (error) {
    return { error: (error instanceof Error ? error.message : String(error)).trim() };
  }
}) satisfies Typesetter);
