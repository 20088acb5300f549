import type { AgentChatState, MessageID, Thinking as Thought } from '@parley/agent-chat';
import { Brain } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useChatState } from '../chat/context.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { formatDuration } from '../ui/format.ts';
import { Disclosure } from './disclosure.tsx';
import styles from './tools.module.css';

type Place = { readonly messageID: MessageID; readonly position: number };

function thoughtAt({ transcript }: AgentChatState, { messageID, position }: Place): Thought | undefined {
  const segment = transcript.get(messageID)?.content[position];
  return segment?.type === 'thinking' ? segment.thinking : undefined;
}

/** Reads nothing that a delta changes, so thinking costs no rendering while it is collapsed. */
export const Thinking = memo(function Thinking(place: Place): ReactNode {
  const durationMs = useChatState((state) => thoughtAt(state, place)?.durationMs ?? null);
  const isEmpty = useChatState((state) => durationMs !== null && thoughtAt(state, place)?.text === '');
  const label =
    durationMs === null
      ? 'Thinking…'
      : durationMs < 100
        ? 'Thought for a moment'
        : `Thought for ${formatDuration(durationMs)}`;
  return (
    <Disclosure
      id={`${place.messageID}/${place.position}`}
      summary={
        <>
          <Brain />
          {label}
        </>
      }
    >
      {!isEmpty && <ThinkingText {...place} />}
    </Disclosure>
  );
});

function ThinkingText(place: Place): ReactNode {
  const thought = useChatState((state) => thoughtAt(state, place));
  return (
    <div className={styles.aside}>
      {thought && <Markdown text={thought.text} isStreaming={thought.durationMs === null} />}
    </div>
  );
}
