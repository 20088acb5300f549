/** Control characters, and marks that reorder or hide text, any of which can make a command look like another. */
const INVISIBLE = /[[\p{Cc}--[\n\t]]\p{Bidi_Control}\u200b\u2060\ufeff]/gv;

export const revealInvisible = (text: string): string =>
  text.replace(
    INVISIBLE,
    (character) => `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
