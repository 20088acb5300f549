import type { Citation, ContentSegment } from '@parley/agent-chat';

export const isProse = (segment: ContentSegment | undefined): boolean =>
  segment?.type === 'text' || segment?.type === 'citation';

/** A reply with citations comes cut into blocks mid-sentence. This joins them, and marks each citation with its source's number. */
export function passageAt(
  content: readonly ContentSegment[],
  start: number,
): { text: string; citations: Citation[] } {
  const citations: Citation[] = [];
  let text = '';
  for (let position = start; isProse(content[position]); position++) {
    const segment = content[position];
    if (segment?.type === 'text') text += segment.text;
    if (segment?.type !== 'citation') continue;
    const { url, title } = segment.citation;
    const number =
      citations.findIndex((known) => known.url === url && known.title === title) + 1 ||
      citations.push(segment.citation);
    const mark = `[${number}]`;
    text += url ? `[${mark}](<${url.replace(/[<>\s\\]/g, encodeURIComponent)}>)` : mark;
  }
  return { text, citations };
}
