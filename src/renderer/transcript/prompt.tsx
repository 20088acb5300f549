import { type AgentInput, type AgentMessage, isTyped, type TurnID } from '@parley/agent-chat';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { FileCard } from '../attachments/file-card.tsx';
import { Thumbnail } from '../attachments/image.tsx';
import { isImage } from '../attachments/label.tsx';
import { TextCard } from '../attachments/text-card.tsx';
import { useChatState } from '../chat/context.ts';
import { IconButton } from '../ui/button.tsx';
import { usePanels } from '../workspace/panels.ts';
import { HoverActions } from './hover-actions.tsx';
import styles from './transcript.module.css';

const isFile = (part: AgentInput): boolean =>
  part.type === 'text' ? part.card?.type === 'path' : !isImage(part);

/** The user's message, always as plain text. */
export function Prompt({
  message: { id, content },
  turnID,
}: {
  message: AgentMessage;
  turnID: TurnID;
}): ReactNode {
  // A steering message has no checkpoint of its own.
  const opensTurn = useChatState(({ turns }) => {
    const first = turns.get(turnID)?.entries.first();
    return first?.type === 'message' && first.messageID === id;
  });
  const parts = content.filter((segment) => segment.type === 'text' || segment.type === 'attachment');
  const images = parts.filter((part) => part.type === 'attachment').filter(isImage);
  const files = parts.filter(isFile);
  return (
    <div className={styles.prompt}>
      {images.length > 0 && (
        <div className={styles.attached}>
          {images.map((image) => (
            <Thumbnail key={image.index} image={image} size={images.length === 1 ? 'large' : 'tile'} />
          ))}
        </div>
      )}
      {files.length > 0 && (
        <div className={styles.attached}>
          {files.map((part) => (
            <FileCard key={part.index} part={part} cardKey={`${id}/${part.index}`} />
          ))}
        </div>
      )}
      {parts.map((part) => {
        if (part.type !== 'text' || isFile(part)) return null;
        const key = `${id}/${part.index}`;
        return isTyped(part) ? (
          <div key={key} className={styles.bubble} dir="auto" data-card={key}>
            {part.text}
          </div>
        ) : (
          <TextCard key={key} part={part} cardKey={key} />
        );
      })}
      <HoverActions messageID={id}>
        {opensTurn && (
          <IconButton
            icon={Pencil}
            label="Edit and go back"
            onClick={() => usePanels.setState({ rewindTurnID: turnID })}
          />
        )}
      </HoverActions>
    </div>
  );
}
