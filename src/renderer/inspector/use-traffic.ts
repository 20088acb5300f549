import { useEffect, useState } from 'react';
import type { TrafficLine } from '../../preload/contract.ts';
import { useChat } from '../chat/context.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';

const POLL_MS = 250;

export interface InspectedLine extends TrafficLine {
  readonly type: string;
}

function typeOf({ source, text }: TrafficLine, { store }: OpenChat): string {
  if (source === 'stderr') return 'stderr';
  try {
    const { type, method, subtype } = (JSON.parse(text) ?? {}) as Record<string, unknown>;
    if (store.getState().inspectorBuffer.some(({ raw }) => text.startsWith(raw))) return 'unknown';
    return [type ?? method, subtype].filter((part) => typeof part === 'string').join('/') || 'untyped';
  } catch {
    return 'malformed';
  }
}

/** Asks only while the inspector is open, so that the lines cost the window nothing otherwise. */
export function useTraffic(isPaused: boolean): readonly InspectedLine[] {
  const chat = useChat();
  const [lines, setLines] = useState<readonly InspectedLine[]>([]);
  useEffect(() => {
    let [isActive, after] = [!isPaused, 0];
    async function poll(): Promise<void> {
      while (isActive) {
        const { lines: added, oldest } = await request('traffic', { chatID: chat.id, after });
        // The adapter's verdict on these lines is still on its way through the journal.
        await new Promise((resolve) => setTimeout(resolve, after === 0 && added.length > 0 ? 0 : POLL_MS));
        const [from, typed] = [after, added.map((line) => ({ ...line, type: typeOf(line, chat) }))];
        if (isActive && added.length > 0)
          setLines((kept) => [...kept.filter(({ number }) => number >= oldest && number <= from), ...typed]);
        after = added.at(-1)?.number ?? after;
      }
    }
    poll().catch(reportFailure);
    return () => void (isActive = false);
  }, [chat, isPaused]);
  return lines;
}
