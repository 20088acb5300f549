import { diffOfChange, type ToolCall, type ToolDetail, type ToolOutput } from '@parley/agent-chat';
import { type ReactNode, useMemo, useState } from 'react';
import { useChat } from '../chat/context.ts';
import { CodeView } from '../code/code-view.tsx';
import { DiffView } from '../code/diff-view.tsx';
import { Frame } from '../code/frame.tsx';
import { languageOfPath } from '../code/lines.ts';
import { OutputView } from '../code/output-view.tsx';
import { request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { outputOf } from './describe-call.ts';
import styles from './tools.module.css';

type Props = { readonly call: ToolCall; readonly detail: ToolDetail };

/** What was asked of a tool, and what came back. */
export function ToolBody({ call, detail }: Props): ReactNode {
  const { id: chatID } = useChat();
  const [wholeText, setWholeText] = useState<string | null>(null);
  const output = outputOf(call);
  const path = detail.type === 'read' || detail.type === 'edit' ? detail.path : null;
  const hasMore = output?.overflow && wholeText === null;

  if (detail.type === 'proposal')
    return (
      <div className={styles.nested}>
        <Markdown text={detail.markdown} />
      </div>
    );
  return (
    <Frame>
      <Input call={call} detail={detail} />
      {output && (
        <Output output={output} wholeText={wholeText} path={call.status.type === 'completed' ? path : null} />
      )}
      {(hasMore || path) && (
        <div className={styles.footer}>
          {hasMore && (
            <button
              type="button"
              onClick={() =>
                void request('fullOutput', { chatID, toolCallID: call.id }).then(setWholeText, reportFailure)
              }
            >
              This is only the start. Show the whole output
            </button>
          )}
          {path && (
            <button
              type="button"
              onClick={() => tell('openFile', { chatID, path, line: firstLineOf(output) })}
            >
              Open file
            </button>
          )}
        </div>
      )}
    </Frame>
  );
}

function firstLineOf(output: ToolOutput | null): number | null {
  const [hunk] = output?.hunks ?? [];
  if (!hunk?.newStart) return output?.firstLine ?? null;
  return (
    hunk.newStart +
    Math.max(
      0,
      hunk.lines.findIndex((line) => !line.startsWith(' ')),
    )
  );
}

function Input({ call, detail }: Props): ReactNode {
  const applied = outputOf(call)?.hunks;
  const hunks = useMemo(
    () => applied ?? (detail.type === 'edit' ? diffOfChange(detail.change, null) : []),
    [applied, detail],
  );
  switch (detail.type) {
    case 'edit':
      return <DiffView hunks={hunks} path={detail.path} />;
    case 'command':
      return <CodeView text={detail.command} language="shell" />;
    case 'read':
    case 'questions':
      return null;
    default:
      return <CodeView text={JSON.stringify(call.input, null, 2)} language="json" />;
  }
}

function Output({
  output: { text, firstLine, images = [] },
  wholeText,
  path,
}: {
  output: ToolOutput;
  wholeText: string | null;
  path: string | null;
}): ReactNode {
  const shown = { text: wholeText ?? text, isWhole: wholeText !== null };
  return (
    <>
      {shown.text &&
        (path ? (
          <CodeView {...shown} language={languageOfPath(path)} firstLine={firstLine} />
        ) : (
          <OutputView {...shown} />
        ))}
      {images.map(({ data, mimeType }, index) => (
        <img
          key={index}
          className={styles.image}
          alt="The tool’s result"
          src={`data:${mimeType};base64,${data}`}
        />
      ))}
    </>
  );
}
