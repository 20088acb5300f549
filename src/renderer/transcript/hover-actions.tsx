import type { AgentMessage, MessageID } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import { wholeText } from '../attachments/content.ts';
import { useChat, useChatState } from '../chat/context.ts';
import { CopyButton } from '../ui/button.tsx';
import { formatTime } from '../ui/format.ts';
import styles from './transcript.module.css';

async function wholeTextOf(message: AgentMessage | undefined): Promise<string> {
  const texts = message?.content.filter((segment) => segment.type === 'text') ?? [];
  return (await Promise.all(texts.map(wholeText))).join('\n\n');
}

/** A message's time and Copy, which show on hover or focus and take no room. */
export function HoverActions({
  messageID,
  children,
}: {
  messageID: MessageID;
  children?: ReactNode;
}): ReactNode {
  const { store } = useChat();
  const createdAt = useChatState(({ transcript }) => transcript.get(messageID)?.createdAt);
  return (
    <div className={styles.hoverActions}>
      {createdAt !== undefined && <time>{formatTime(createdAt)}</time>}
      {children}{' '}
      <CopyButton label="Copy text" getText={() => wholeTextOf(store.getState().transcript.get(messageID))} />
    </div>
  );
}
