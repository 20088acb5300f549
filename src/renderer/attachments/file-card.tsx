import type { AgentInput } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import { useChat } from '../chat/context.ts';
import { relativeTo } from '../ui/format.ts';
import styles from './attachments.module.css';
import { describeInput, InputIcon } from './label.tsx';

/** A file or a folder in a sent prompt. */
export function FileCard({ part, cardKey }: { part: AgentInput; cardKey: string }): ReactNode {
  const { folder } = useChat();
  const path = part.type === 'attachment' ? part.path : part.card?.type === 'path' && part.card.path;
  return (
    <div className={styles.file} data-card={cardKey}>
      <InputIcon part={part} />
      <span>{path ? relativeTo(folder, path) : describeInput(part)}</span>
    </div>
  );
}
