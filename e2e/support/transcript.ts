import type { Parley } from './parley.ts';

export const paragraphs = (from: number, to: number): string =>
  Array.from(
    { length: to - from },
    (_, index) =>
      `Paragraph ${from + index}. ${'Some more words. '.repeat(1 + ((from + index) % 9)).trim()}\n\n`,
  ).join('');

/** The row at the top of the transcript and its offset, once scrolling has come to rest. */
export function topRow(parley: Parley): Promise<{ text: string; offset: number }> {
  return parley.transcript.evaluate(async (log) => {
    function read(): { text: string; offset: number } {
      const edge = log.getBoundingClientRect().top;
      const row = [...log.querySelectorAll('[data-row]')].find(
        (each) => each.getBoundingClientRect().bottom > edge + 2,
      );
      return {
        text: row?.textContent.slice(0, 40) ?? '',
        offset: Math.round((row?.getBoundingClientRect().top ?? 0) - edge),
      };
    }
    for (let stillFrames = 0, last = ''; stillFrames < 15;) {
      await new Promise(requestAnimationFrame);
      const now = JSON.stringify(read());
      [stillFrames, last] = [now === last ? stillFrames + 1 : 0, now];
    }
    return read();
  });
}
