import type { ApprovalID, ApprovalRequest, DiffHunk, JSONValue, ToolDetail } from '@parley/agent-chat';
import { diffOfChange, toAssistantError } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { useChat } from '../chat/context.ts';
import { CodeView } from '../code/code-view.tsx';
import { DiffView } from '../code/diff-view.tsx';
import { Frame } from '../code/frame.tsx';
import { reveal } from '../code/invisible.ts';
import { request } from '../ipc/bridge.ts';
import { RevealedMarkdown } from '../markdown/markdown.tsx';
import { Arguments, entriesOf } from '../tools/arguments.tsx';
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
    if (each.type === 'proposal') return <RevealedMarkdown key={position} text={each.markdown} />;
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

function targetOf(detail: ToolDetail): [name: string, value: string] | null {
  if (detail.type === 'fetch') return ['url', detail.url];
  if (detail.type === 'read') return ['path', detail.path];
  return detail.type === 'search' ? ['query', detail.query] : null;
}

/** Some agents leave the URL, path or query out of a call's raw input. */
function argumentsOf(detail: ToolDetail, input: JSONValue): JSONValue {
  const entries = input === null ? [] : entriesOf(input);
  const target = targetOf(detail);
  const isMissing = target && !entries.some(([name, value]) => name === target[0] || value === target[1]);
  return Object.fromEntries(isMissing ? [target, ...entries] : entries);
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
