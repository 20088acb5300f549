import type { ApprovalID, ApprovalRequest, DiffHunk, ToolDetail } from '@parley/agent-chat';
import { diffOfChange, toAssistantError } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { useChat } from '../chat/context.ts';
import { CodeView } from '../code/code-view.tsx';
import { DiffView } from '../code/diff-view.tsx';
import { Frame } from '../code/frame.tsx';
import { revealInvisible } from '../code/invisible.ts';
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
  const edits = [detail, ...moreDetails].filter((each) => each.type === 'edit');
  if (edits.length > 0)
    return edits.map((edit, index) => (
      <EditPreview key={index} approvalID={id} index={index} edit={edit} isNamed={edits.length > 1} />
    ));
  if (detail.type === 'proposal') return <Markdown text={detail.markdown} />;
  return (
    <Frame>
      {detail.type === 'command' ? (
        <CodeView text={revealInvisible(detail.command)} language="shell" isWhole />
      ) : (
        <Arguments input={input} isWhole />
      )}
    </Frame>
  );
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
  return (
    preview && (
      <>
        {isNamed && (
          <p className={styles.file}>
            {verb} {subject}
          </p>
        )}
        {preview.warning && <p className={styles.reason}>{preview.warning}</p>}
        <Frame>
          <DiffView hunks={preview.hunks} path={path} isWhole />
        </Frame>
      </>
    )
  );
}
