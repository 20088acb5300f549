import type { TurnID } from '@parley/agent-chat';
import { type AgentMessage, type ContentSegment, isTooLongToEdit } from '@parley/agent-chat';
import { FileText, Pencil } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useChatState } from '../chat/context.ts';
import { Frame } from '../code/frame.tsx';
import { OutputView } from '../code/output-view.tsx';
import { describeInput } from '../composer/attachments.ts';
import { Passage } from '../find/passage.tsx';
import { Disclosure } from '../tools/disclosure.tsx';
import { IconButton } from '../ui/button.tsx';
import layout from '../ui/layout.module.css';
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
  return (
    <div className={styles.prompt}>
      {content.map((segment) => (
        <Fragment key={segment.index}>{part(segment, `${id}/${segment.index}`)}</Fragment>
      ))}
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

function part(segment: ContentSegment, key: string): ReactNode {
  if (segment.type === 'attachment') {
    const { mimeType, data, name } = segment;
    return mimeType.startsWith('image/') ? (
      <img alt={name} src={`data:${mimeType};base64,${data}`} />
    ) : (
      <div className={styles.bubble}>{name}</div>
    );
  }
  if (segment.type !== 'text') return null;
  if (!isTooLongToEdit(segment.text))
    return (
      <div className={styles.bubble} dir="auto" data-card={key}>
        {segment.text}
      </div>
    );
  return (
    <div className={`${styles.bubble} ${styles.paste}`}>
      <Disclosure
        id={key}
        summary={
          <>
            <FileText />
            <span className={layout.truncated}>{describeInput(segment)}</span>
          </>
        }
      >
        <Frame>
          <Passage cardKey={key} kind="prompt">
            <OutputView text={segment.text} isWhole />
          </Passage>
        </Frame>
      </Disclosure>
    </div>
  );
}
