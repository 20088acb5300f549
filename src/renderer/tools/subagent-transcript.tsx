import { outputOf, type MessageID, type ToolCall, type ToolCallID } from '@parley/agent-chat';
import { Fragment, memo, type ReactNode } from 'react';
import { useChatState } from '../chat/context.ts';
import { Markdown, RevealedMarkdown } from '../markdown/markdown.tsx';
import { Thinking } from './thinking.tsx';
import styles from './tools.module.css';

type RenderCall = (id: ToolCallID) => ReactNode;

export function SubagentTranscript({
  call,
  prompt,
  renderCall,
}: {
  call: ToolCall;
  prompt: string;
  renderCall: RenderCall;
}): ReactNode {
  const lastID = call.childMessageIDs.at(-1);
  // The report is the subagent's last words over again, where those were forwarded.
  const hasReported = useChatState(
    ({ transcript }) => lastID !== undefined && transcript.get(lastID)?.content.at(-1)?.type === 'text',
  );
  const report = hasReported && call.status.type === 'completed' ? '' : outputOf(call)?.text;
  return (
    <>
      <div className={styles.aside}>
        <RevealedMarkdown text={prompt} />
      </div>
      <div className={styles.nested}>
        {call.childMessageIDs.map((id) => (
          <NestedMessage key={id} id={id} renderCall={renderCall} />
        ))}
        {report && <Markdown text={report} />}
      </div>
    </>
  );
}

const NestedMessage = memo(function NestedMessage({
  id,
  renderCall,
}: {
  id: MessageID;
  renderCall: RenderCall;
}): ReactNode {
  const content = useChatState(({ transcript }) => transcript.get(id)?.content);
  return content?.map((segment, position) => (
    <Fragment key={position}>
      {segment.type === 'text' && (
        <div data-card={`${id}/${position}`}>
          <Markdown text={segment.text} />
        </div>
      )}
      {segment.type === 'thinking' && <Thinking messageID={id} position={position} />}
      {segment.type === 'toolCall' && renderCall(segment.toolCallID)}
    </Fragment>
  ));
});
