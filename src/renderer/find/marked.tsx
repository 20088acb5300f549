import { rangesToMark, type Query } from '@parley/agent-chat';
import type { ReactNode } from 'react';

/** Text with a query's matches highlighted. */
export function Marked({ text, query }: { text: string; query: Query }): ReactNode {
  const ranges = rangesToMark(text, query);
  return [
    ...ranges.flatMap(([start, end], index) => [
      text.slice(ranges[index - 1]?.[1] ?? 0, start),
      <mark key={start}>{text.slice(start, end)}</mark>,
    ]),
    text.slice(ranges.at(-1)?.[1] ?? 0),
  ];
}
