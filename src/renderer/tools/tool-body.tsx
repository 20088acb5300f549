import {
  diffOfChange,
  outputCutNote,
  outputOf,
  type ToolCall,
  type ToolDetail,
  type ToolOutput,
} from '@parley/agent-chat';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useChat } from '../chat/context.ts';
import { fileActions } from '../chat/link-actions.ts';
import { CodeView } from '../code/code-view.tsx';
import { DiffView } from '../code/diff-view.tsx';
import { Frame } from '../code/frame.tsx';
import { reveal, revealInvisible } from '../code/invisible.ts';
import { languageOfPath } from '../code/lines.ts';
import { OutputView } from '../code/output-view.tsx';
import { Passage, useSoughtIn, useSoughtNth } from '../find/passage.tsx';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { Arguments } from './arguments.tsx';
import { Checklist } from './checklist.tsx';
import { Answers, Links, Places } from './findings.tsx';
import { LiveOutput } from './live-output.tsx';
import styles from './tools.module.css';

type Props = { readonly call: ToolCall; readonly detail: ToolDetail };

/** A longer text is not parsed as Markdown in one go. */
const MAX_PROSE_LENGTH = 20_000;

const revealInLines = (text: string): string => revealInvisible(text.replaceAll('\r\n', '\n'));

/** What was asked of a tool, and what came back. */
export function ToolBody({ call, detail }: Props): ReactNode {
  const { id: chatID } = useChat();
  const [wholeText, setWholeText] = useState<string | null>(null);
  const output = outputOf(call);
  const path = detail.type === 'read' || detail.type === 'edit' ? detail.path : null;
  const hasMore = output?.overflow && wholeText === null;
  const cutNote = output && outputCutNote(output);

  const isWholeSought = useSoughtIn(call.id, 'output')?.match.isWhole === true;
  const [isWholeWanted, setIsWholeWanted] = useState(false);
  if (isWholeSought && !isWholeWanted) setIsWholeWanted(true);

  useEffect(() => {
    async function showWhole(): Promise<void> {
      for (const isStartEnough of [true, false])
        setWholeText(await request('fullOutput', { chatID, toolCallID: call.id, isStartEnough }));
    }
    if (isWholeWanted) showWhole().catch(reportFailure);
  }, [isWholeWanted, chatID, call.id]);

  if (output?.tasks) return <Checklist tasks={output.tasks} />;
  if (output?.answers) return <Answers answers={output.answers} />;
  return (
    <Frame>
      <Passage cardKey={call.id} kind={detail.type === 'edit' ? 'diff' : 'tool'}>
        <Input call={call} detail={detail} />
      </Passage>
      <Passage cardKey={call.id} kind="output">
        {wholeText === null ? (
          <Output call={call} detail={detail} />
        ) : (
          <OutputView text={wholeText} isWhole />
        )}
      </Passage>
      {cutNote && <p className={styles.remark}>{cutNote}</p>}
      {output?.images?.map(({ data, mimeType }, index) => (
        <div key={index} className={styles.image}>
          <img alt="The tool’s result" src={`data:${mimeType};base64,${data}`} />
        </div>
      ))}
      {(hasMore || path) && (
        <div className={styles.footer}>
          {hasMore && (
            <button type="button" onClick={() => setIsWholeWanted(true)}>
              Show the whole output
            </button>
          )}
          {path && (
            <button type="button" {...fileActions(() => ({ chatID, path, line: firstLineOf(output) }))}>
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

function Prose({ text }: { text: string }): ReactNode {
  const nth = useSoughtNth();
  if (text.length > MAX_PROSE_LENGTH) return <OutputView text={text} />;
  return (
    <div className={styles.prose} data-sought={nth}>
      <Markdown text={revealInLines(text)} />
    </div>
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
      return <CodeView text={reveal(detail.command)} language="shell" />;
    case 'fetch':
      return (
        <div>
          <Links links={[{ title: detail.url, url: detail.url }]} />
          {detail.prompt && <p className={styles.remark}>{reveal(detail.prompt)}</p>}
        </div>
      );
    case 'proposal':
      return <Prose text={detail.markdown} />;
    case 'questions':
      return <Prose text={detail.questions.map(({ text }) => text).join('\n\n')} />;
    case 'read':
      return null;
    case 'search':
      return call.status.type === 'completed' && !detail.path ? null : <Arguments input={call.input} />;
    default:
      return <Arguments input={call.input} />;
  }
}

function Output({ call, detail }: Props): ReactNode {
  const { text = '', firstLine, places, links = [] } = outputOf(call) ?? {};
  const isDone = call.status.type === 'completed';
  // A background command's result is only a summary, and a stopped one's is nothing.
  const live = call.isBackground || !text ? call.liveOutput : '';
  const isProse =
    isDone &&
    (detail.type === 'fetch' ||
      detail.type === 'skill' ||
      (detail.type === 'search' && detail.scope === 'web'));

  if (places) return <Places places={places} />;
  if (isDone && detail.type === 'read')
    return (
      text && (
        <CodeView text={revealInLines(text)} language={languageOfPath(detail.path)} firstLine={firstLine} />
      )
    );
  if (isDone && detail.type === 'command' && !text && !live)
    return <p className={styles.remark}>No output.</p>;
  return (
    <>
      {links.length > 0 && <Links links={links} />}
      {live && <LiveOutput call={call} />}
      {text && (isProse ? <Prose text={text} /> : <OutputView text={text} />)}
    </>
  );
}
