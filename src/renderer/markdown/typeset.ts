import temml from 'temml';
import 'temml/dist/Temml-Local.css';

/** A few macros can expand without bound, so a formula may define none. */
const DEFINES_MACRO = /\\(?:[egx]?def|let|futurelet|(?:new|renew|provide)command)(?![a-zA-Z])/;

/** Puts a formula in `element` as MathML. Returns why not, if it cannot. */
export function typeset(tex: string, isDisplay: boolean, element: HTMLElement): string | null {
  if (DEFINES_MACRO.test(tex)) return 'It defines a macro.';
  try {
    // To TeX, a percent sign hides the rest of its line.
    temml.render(tex.replace(/(?<!\\)((?:\\\\)*)%/g, '$1\\%'), element, {
      displayMode: isDisplay,
      throwOnError: true,
      wrap: isDisplay ? 'none' : 'tex',
      maxSize: [20, 200],
    });
    return null;
  } catch (error) {
    return String(error instanceof Error ? error.message : error).trim();
  }
}
