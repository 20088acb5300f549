import type { ApprovalRequest } from '@parley/agent-chat';
import { Hand, MessageCircleQuestion, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { reveal, shorten } from '../code/invisible.ts';
import { approvalTitle, leavesSandbox } from './approval-title.ts';
import styles from './approvals.module.css';

const MAX_ASKER_LENGTH = 80;

/** What is asked, by whom, and how many requests wait. */
export function RequestHeading({ request }: { request: ApprovalRequest }): ReactNode {
  const { folder } = useChat();
  const count = useChatState(({ approvals }) => approvals.length);
  const asker = useChatState(({ toolCalls }) => {
    const parentID = request.toolCallID && toolCalls.get(request.toolCallID)?.parentToolUseID;
    const parent = parentID ? toolCalls.get(parentID)?.detail : null;
    return request.subagent ?? (parent?.type === 'subagent' ? parent.description : null);
  });
  const isUnsandboxed = leavesSandbox(request);
  const Icon = isUnsandboxed ? ShieldOff : request.detail.type === 'questions' ? MessageCircleQuestion : Hand;
  const notes = [
    asker && `Asked by “${shorten(reveal(asker), MAX_ASKER_LENGTH)}”`,
    count > 1 && `1 of ${count}`,
  ];
  return (
    <div className={styles.heading}>
      <h2 data-unsandboxed={isUnsandboxed}>
        <Icon />
        {approvalTitle(request, folder)}
      </h2>
      <small>{notes.filter(Boolean).join(' · ')}</small>
    </div>
  );
}
