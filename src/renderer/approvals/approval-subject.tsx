import type { ApprovalID, ApprovalRequest, DiffHunk, JSONValue, ToolDetail } from '@parley/agent-chat';
import { diffOfChange, toAssistantError } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { useChat } from '../chat/context.ts';
import { CodeView } from '../code/code-view.tsx';
import { DiffView } from '../code/diff-view.tsx';
import { Frame } from '../code/frame.tsx';
import { reveal, revealInMarkdown } from '../code/invisible.ts';
import { request } from '../ipc/bridge.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { Arguments } from '../tools/arguments.tsx';
import { describeEdit } from '../tools/describe-call.ts';
import styles from './approvals.module.css';

/** Exactly what would happen, whole. */
export function ApprovalSubject({
  request: { id, detail, moreDetails = [], input },
}: {
  request: ApprovalRequest;
}): ReactNode {
  const details = [detail, ...moreDetails];
  return details.map((each, position) => {
    if (each.type === 'edit')
      return (
        <EditPreview
          key={position}
          approvalID={id}
          index={position}
          edit={each}
          isNamed={details.length > 1}
        />
      );
    if (each.type === 'proposal') return <Markdown key={position} text={revealInMarkdown(each.markdown)} />;
    return (
      <Frame key={position}>
        {each.type === 'command' ? (
          <CodeView text={reveal(each.command)} language="shell" isWhole />
        ) : (
          <Arguments input={argumentsOf(each, input)} isWhole />
        )}
      </Frame>
    );
  });
}

/** Some agents leave the URL, path or query out of a call's raw input. */
function argumentsOf(detail: ToolDetail, input: JSONValue): JSONValue {
  const target =
    detail.type === 'fetch'
      ? detail.url
      : detail.type === 'read'
        ? detail.path
        : detail.type === 'search'
          ? detail.query
          : '';
  const isObject = input !== null && typeof input === 'object';
  if (!target || (isObject && Object.values(input).includes(target))) return input ?? {};
  return { [detail.type]: target, ...(input !== null && (isObject ? input : { input })) };
}

interface Props {
  readonly approvalID: ApprovalID;
  readonly index: number;
  readonly edit: Extract<ToolDetail, { type: 'edit' }>;
  readonly isNamed: boolean;
}

function EditPreview({ approvalID, index, edit, isNamed }: Props): ReactNode {
  const { id: chatID, folder } = useChat();
  const { path, change } = edit;
  const [preview, setPreview] = useState<{ hunks: readonly DiffHunk[]; warning?: string } | null>(null);

  useEffect(() => {
    request('previewEdit', { chatID, approvalID, index }).then(
      (hunks) => setPreview({ hunks }),
      (error: unknown) =>
        setPreview({
          hunks: diffOfChange(change, null),
          warning: `This replaces content that cannot be shown. ${toAssistantError(error).message}`,
        }),
    );
  }, [chatID, approvalID, index, change]);

  const {
    verbs: [, , verb],
    subject,
  } = describeEdit(edit, folder);
  // The request takes no answer while a part of it is busy.
  if (!preview) return <div aria-busy />;
  return (
    <div>
      {isNamed && (
        <p className={styles.file}>
          {verb} {reveal(subject)}
        </p>
      )}
      {preview.warning && <p className={styles.reason}>{reveal(preview.warning)}</p>}
      <Frame>
        <DiffView hunks={preview.hunks} path={path} isWhole foldsBlanks />
      </Frame>
    </div>
  );
}
