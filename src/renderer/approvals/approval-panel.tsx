import type { ApprovalDecision, ApprovalRequest } from '@parley/agent-chat';
import { type ReactNode, useEffect, useEffectEvent, useId, useRef } from 'react';
import { useCapability } from '../agents/capabilities.ts';
import { useChat, useChatState } from '../chat/context.ts';
import { reveal, shorten } from '../code/invisible.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { focusComposer } from '../composer/focus.ts';
import { Button } from '../ui/button.tsx';
import { answerLabels } from './answer-labels.ts';
import { ApprovalSubject } from './approval-subject.tsx';
import styles from './approvals.module.css';
import { QuestionForm } from './question-form.tsx';
import { RequestHeading } from './request-heading.tsx';
import { RequestScroller } from './request-scroller.tsx';
import { addShownRequest, type Answer } from './shown-requests.ts';
import { useAnswerGuard } from './use-answer-guard.ts';
import { useKeptInputs } from './use-kept-inputs.ts';

/** A longer label would crowd out the request, so it is shown whole in the part that scrolls. */
const MAX_ALWAYS_LENGTH = 120;

/** The first pending request. It never takes the focus, so no keystroke meant for the draft can answer it. */
export function ApprovalPanel(): ReactNode {
  const request = useChatState(({ pendingApproval }) => pendingApproval);
  return request && <Request key={request.id} request={request} />;
}

function Request({ request }: { request: ApprovalRequest }): ReactNode {
  const { id: chatID, dispatch } = useChat();
  const panel = useKeptInputs(request.id);
  const buttons = useRef<HTMLDivElement>(null);
  const reasonField = useRef<HTMLInputElement>(null);
  const { isReady, check } = useAnswerGuard(request, panel, buttons);
  const formID = useId();
  const takesReason = useCapability('denialReason');
  const { detail, description, reason } = request;
  const labels = answerLabels(request);
  const isAlwaysCut = labels.always !== null && labels.always.length > MAX_ALWAYS_LENGTH;

  function send(decision: ApprovalDecision): void {
    dispatch({ type: 'approvalDecision', request, decision });
    focusComposer();
  }
  function decide(decision: ApprovalDecision): void {
    if (check()) send(decision);
  }
  const denial = (): ApprovalDecision => ({ type: 'deny', reason: reasonField.current?.value ?? '' });

  const isReadyNow = useEffectEvent(check);
  const answer = useEffectEvent((given: Answer) => {
    if (given === 'deny') send(denial());
    // Only its form can answer a question.
    else if (detail.type !== 'questions') send({ type: 'allow' });
  });
  useEffect(
    () =>
      addShownRequest({
        chatID,
        isReady: () => isReadyNow(),
        answer: (given) => answer(given),
        focus() {
          const first = panel.current?.querySelector<HTMLElement>('form :is(input, button:enabled)');
          (first ?? panel.current?.querySelector<HTMLElement>('[tabindex]'))?.focus();
        },
      }),
    [chatID, request, panel],
  );

  return (
    <section ref={panel} id="request" className={styles.panel} aria-label="Request">
      <RequestScroller id={request.id} startsExpanded={detail.type === 'proposal'}>
        <RequestHeading request={request} />
        {detail.type === 'questions' ? (
          <QuestionForm
            id={formID}
            questions={detail.questions}
            onAnswer={(answers) => decide({ type: 'answer', answers })}
          />
        ) : (
          <ApprovalSubject request={request} />
        )}
        {/* Under the subject, so that no amount of talk can push it out of sight. */}
        {description && (
          <p className={styles.description}>
            <span>The agent says:</span> {reveal(description)}
          </p>
        )}
        {reason && reason !== description && <p className={styles.reason}>{reveal(reason)}</p>}
        {isAlwaysCut && <p className={styles.reason}>The link below, in full: {labels.always}</p>}
      </RequestScroller>
      <div ref={buttons} className={styles.buttons}>
        {labels.always && (
          <button
            type="button"
            className={styles.always}
            disabled={!isReady}
            onClick={() => decide({ type: 'allowAlways' })}
          >
            {shorten(labels.always, MAX_ALWAYS_LENGTH)}
          </button>
        )}
        <div className={styles.actions}>
          <form
            className={styles.denial}
            onSubmit={(event) => {
              event.preventDefault();
              decide(denial());
            }}
          >
            {takesReason && labels.reason && (
              <input ref={reasonField} aria-label={labels.reason} placeholder={labels.reason} />
            )}
            <Button type="submit" title={shortcutLabel('deny')} disabled={!isReady}>
              {labels.deny}
            </Button>
          </form>
          {detail.type === 'questions' ? (
            <Button isPrimary type="submit" form={formID} disabled={!isReady}>
              {labels.allow}
            </Button>
          ) : (
            <Button
              isPrimary
              title={shortcutLabel('allow')}
              disabled={!isReady}
              onClick={() => decide({ type: 'allow' })}
            >
              {labels.allow}
            </Button>
          )}
        </div>
      </div>
    </section>
  );
}
