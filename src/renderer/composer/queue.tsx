import { isQueueMoving, isTyped, type QueuedMessage } from '@parley/agent-chat';
import { CornerDownRight, Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeInput } from '../attachments/label.tsx';
import { useChat, useChatState } from '../chat/context.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { Button, IconButton } from '../ui/button.tsx';
import layout from '../ui/layout.module.css';
import styles from './composer.module.css';
import { focusComposer } from './focus.ts';

const preview = ({ input }: QueuedMessage): string =>
  input
    .map((part) => (isTyped(part) ? part.text.slice(0, 200) : describeInput(part)))
    .toReversed()
    .join(' · ');

export function Queue(): ReactNode {
  const { id: chatID, dispatch } = useChat();
  const queue = useChatState((state) => state.queue);
  const isPaused = useChatState(({ isQueuePaused }) => isQueuePaused);
  const isLeaving = useChatState(
    (state) => isQueueMoving(state) && !state.openTurn && state.queue.length === 1,
  );
  if (queue.length === 0) return null;

  async function edit({ id, input }: QueuedMessage): Promise<void> {
    if (await request('dequeue', { chatID, messageID: id })) dispatch({ type: 'returnToDraft', input });
    focusComposer();
  }

  return (
    <ul className={styles.queue} data-leaving={isLeaving} aria-label="Queue">
      {queue.map((message, index) => (
        <li key={message.id} className={styles.queued}>
          <CornerDownRight />
          <span className={layout.truncated}>{preview(message)}</span>
          <small>
            {message.isSteering
              ? 'Steering: the agent reads it at its next step'
              : isPaused
                ? 'Paused'
                : 'Queued'}
          </small>
          {!message.isSteering && (
            <>
              {isPaused && index === 0 && (
                <Button onClick={() => tell('resumeQueue', { chatID })}>Resume</Button>
              )}
              <IconButton
                icon={Pencil}
                label="Edit"
                onClick={() => void edit(message).catch(reportFailure)}
              />
              <IconButton
                icon={X}
                label="Remove"
                onClick={() => tell('dequeue', { chatID, messageID: message.id })}
              />
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
