import type { ApprovalRequest } from '@parley/agent-chat';
import { reveal } from '../code/invisible.ts';

interface AnswerLabels {
  readonly allow: string;
  readonly always: string | null;
  readonly deny: string;
  /** For the field whose text goes along with a denial. A question has a field of its own. */
  readonly reason: string | null;
}

/** Each button says what follows from pressing it. */
export function answerLabels({ detail, alwaysScope }: ApprovalRequest): AnswerLabels {
  const scope = alwaysScope ? reveal(alwaysScope) : null;
  switch (detail.type) {
    case 'questions':
      return { allow: 'Answer', always: null, deny: 'Skip', reason: null };
    case 'proposal':
      return {
        allow: 'Start, and ask before edits',
        always: scope && `Start, and always allow ${scope}`,
        deny: 'Keep planning',
        reason: 'What to change',
      };
    default:
      return {
        allow: 'Allow',
        always: scope && `Always allow ${scope}`,
        deny: 'Deny',
        reason: 'Reason for denying (optional)',
      };
  }
}
