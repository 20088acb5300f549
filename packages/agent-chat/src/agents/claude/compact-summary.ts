import type { EventBody } from '../../session/event-body.ts';

const OPENING = 'This session is being continued from a previous conversation';

/** The CLI hands itself a compaction's summary as a user's message, between sentences that are meant only for it. */
export function compactSummaryIn(content: unknown): EventBody | null {
  if (typeof content !== 'string' || !content.startsWith(OPENING)) return null;
  const summary =
    content
      .split(/^Summary:\n/m)
      .slice(1)
      .join('Summary:\n') || content;
  const [text = ''] = summary.split(
    /\n(?:If you need specific details from before|Continue the conversation from)/,
  );
  return { type: 'compactSummary', text: text.trim() };
}
