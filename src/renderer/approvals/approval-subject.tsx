import {
  type ApprovalID,
  type ApprovalRequest,
  type DiffHunk,
  diffOfChange,
  type FileChange,
  toAssistantError,
} from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { useChat } from '../chat/context.ts';
import { CodeView } from '../code/code-view.tsx';
import { DiffView } from '../code/diff-view.tsx';
import { Frame } from '../code/frame.tsx';
import { revealInvisible } from '../code/invisible.ts';
import { request as ask } from '../ipc/bridge.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { Arguments } from '../tools/arguments.tsx';
import styles from './approvals.module.css';

/** Exactly what would happen, whole. */
export function ApprovalSubject({ request: { id, detail, input } }: { request: ApprovalRequest }): ReactNode {
  if (detail.type === 'edit')
    return <EditPreview approvalID={id} path={detail.path} change={detail.change} />;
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

function EditPreview({
  approvalID,
  path,
  change,
}: {
  approvalID: ApprovalID;
  path: string;
  change: FileChange;
}): ReactNode {
  const { id: chatID } = useChat();
  const [preview, setPreview] = useState<{ hunks: readonly DiffHunk[]; warning?: string } | null>(null);
  useEffect(() => {
    ask('previewEdit', { chatID, approvalID }).then(
      (hunks) => setPreview({ hunks }),
      (error: unknown) =>
        setPreview({
          hunks: diffOfChange(change, null),
          warning: `This replaces content that cannot be shown. ${toAssistantError(error).message}`,
        }),
    );
  }, [chatID, approvalID, change]);
  return (
    preview && (
      <>
        {preview.warning && <p className={styles.reason}>{preview.warning}</p>}
        <Frame>
          <DiffView hunks={preview.hunks} path={path} isWhole />
        </Frame>
      </>
    )
  );
}
