import { type AgentMessage, isTyped, type TurnID } from '@parley/agent-chat';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Thumbnail } from '../attachments/image.tsx';
import { isImage } from '../attachments/label.tsx';
import { PromptPart } from '../attachments/prompt-part.tsx';
import { useChatState } from '../chat/context.ts';
import { IconButton } from '../ui/button.tsx';
import { usePanels } from '../workspace/panels.ts';
import { HoverActions } from './hover-actions.tsx';
import styles from './transcript.module.css';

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
  return (
    <div className={styles.prompt}>
      {images.length > 0 && (
        <div className={styles.images}>
          {images.map((image) => (
            <Thumbnail key={image.index} image={image} size={images.length === 1 ? 'large' : 'tile'} />
          ))}
        </div>
      )}
      {parts.map((part) => {
        const key = `${id}/${part.index}`;
        return isTyped(part) ? (
          <div key={key} className={styles.bubble} dir="auto" data-card={key}>
            {part.text}
          </div>
        ) : (
          !isImage(part) && <PromptPart key={key} part={part} cardKey={key} />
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
