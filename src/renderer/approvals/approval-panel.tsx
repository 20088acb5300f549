import type { ApprovalDecision, ApprovalRequest } from '@parley/agent-chat';
import { Hand } from 'lucide-react';
import { type MouseEvent, type ReactNode, useId } from 'react';
import { useCapability } from '../agents/capabilities.ts';
import { useChat, useChatState } from '../chat/context.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { focusComposer } from '../composer/focus.ts';
import { Button } from '../ui/button.tsx';
import { ApprovalSubject } from './approval-subject.tsx';
import { approvalTitle } from './approval-title.ts';
import styles from './approvals.module.css';
import { QuestionForm } from './question-form.tsx';
import { useKeptInputs } from './use-kept-inputs.ts';

export const REQUEST_ID = 'request';

/** The first pending request. It never takes the focus, so no keystroke meant for the draft can answer it. */
export function ApprovalPanel(): ReactNode {
  const request = useChatState(({ pendingApproval }) => pendingApproval);
  return request && <Request key={request.id} request={request} />;
}

function Request({ request }: { request: ApprovalRequest }): ReactNode {
  const { folder, dispatch } = useChat();
  const count = useChatState(({ approvals }) => approvals.length);
  const asker = useChatState(({ toolCalls }) => {
    const parentID = request.toolCallID && toolCalls.get(request.toolCallID)?.parentToolUseID;
    const parent = parentID ? toolCalls.get(parentID)?.detail : null;
    return parent?.type === 'subagent' ? parent.description : null;
  });
  const panel = useKeptInputs(request.id);
  const formID = useId();
  const takesReason = useCapability('denialReason');
  const { detail, reason, alwaysScope } = request;

  function decide(decision: ApprovalDecision): void {
    dispatch({ type: 'approvalDecision', request, decision });
    focusComposer();
  }
  // The second half of a double click would land on the next request, unread.
  const onSingleClick = (decision: ApprovalDecision) => (event: MouseEvent) =>
    event.detail < 2 && decide(decision);

  return (
    <section ref={panel} id={REQUEST_ID} className={styles.panel} aria-label="Request">
      <h2>
        <Hand />
        {approvalTitle(request, folder)}
        <small>
          {[asker && `Asked by “${asker}”`, count > 1 && `1 of ${count}`].filter(Boolean).join(' · ')}
        </small>
      </h2>
      <div className={styles.subject} tabIndex={0}>
        {detail.type === 'questions' ? (
          <QuestionForm
            id={formID}
            questions={detail.questions}
            onAnswer={(answers) => decide({ type: 'answer', answers })}
          />
        ) : (
          <ApprovalSubject request={request} />
        )}
      </div>
      {(reason || alwaysScope) && (
        <div className={styles.remarks}>
          <p className={styles.reason}>{reason}</p>
          {alwaysScope && (
            <button type="button" className={styles.always} onClick={onSingleClick({ type: 'allowAlways' })}>
              Always allow {alwaysScope}
            </button>
          )}
        </div>
      )}
      <div className={styles.actions}>
        <form
          className={styles.denial}
          action={(form) => decide({ type: 'deny', reason: form.get('reason') as string })}
        >
          <input
            name="reason"
            type={takesReason ? 'text' : 'hidden'}
            aria-label="Reason for denying"
            placeholder={
              detail.type === 'proposal' ? 'If not, say what to change' : 'If not, say why (optional)'
            }
          />
          <Button type="submit" title={shortcutLabel('deny')}>
            Deny
          </Button>
        </form>

        {detail.type === 'questions' ? (
          <Button isPrimary type="submit" form={formID}>
            Answer
          </Button>
        ) : (
          <Button isPrimary title={shortcutLabel('allow')} onClick={onSingleClick({ type: 'allow' })}>
            Allow
          </Button>
        )}
      </div>
    </section>
  );
}
