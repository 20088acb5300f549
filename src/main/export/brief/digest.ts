import type { AgentStreamEvent, ToolDetail } from '@parley/agent-chat';
import { PassageReader } from '@parley/agent-chat';

/** What a brief may tell of one turn. */
export interface Digest {
  /** Each text of the user's: prompts, and answers to the agent's questions. */
  readonly words: string[];
  readonly steps: {
    readonly outcome: 'Ran' | 'Failed' | 'Stopped' | 'Denied, not done';
    readonly text: string;
  }[];
  readonly editedPaths: string[];
  reply: string;
  approvedPlan: string;
  summary: string;
  ending: string;
}

const FAILURES = { error: 'Failed', stopped: 'Stopped', denied: 'Denied, not done' } as const;

export function digestOf(events: Iterable<AgentStreamEvent>): Digest {
  const digest: Digest = {
    words: [],
    steps: [],
    editedPaths: [],
    reply: '',
    approvedPlan: '',
    summary: '',
    ending: '',
  };
  const details = new Map<string, ToolDetail>();
  const ownMessages = new Set<string>();
  const reader = new PassageReader(() => null);

  for (const event of events) {
    for (const { kind, id, text } of reader.read(event))
      if (kind === 'reply' && ownMessages.has(id)) digest.reply = text;
    switch (event.type) {
      case 'userMessage':
        digest.words.push(
          ...event.input.map((part) =>
            part.type === 'text' ? part.text : `(attached ${part.path ?? part.name})`,
          ),
        );
        break;
      case 'messageStarted':
        if (event.role === 'assistant' && !event.parentToolUseID) ownMessages.add(event.id);
        break;
      case 'toolCallInputReady':
        details.set(event.id, event.detail);
        break;
      case 'toolCallCompleted': {
        const detail = details.get(event.id);
        if (detail?.type === 'command') digest.steps.push({ outcome: 'Ran', text: detail.command });
        if (detail?.type === 'edit') digest.editedPaths.push(detail.path);
        if (detail?.type === 'proposal') digest.approvedPlan = detail.markdown;
        for (const [question, answer] of Object.entries(event.output.answers ?? {}))
          digest.words.push(`(asked “${question}”) ${answer}`);
        break;
      }
      case 'toolCallFailed': {
        const detail = details.get(event.id);
        const { kind, output } = event.error;
        const subject =
          detail?.type === 'command' ? detail.command : detail?.type === 'edit' && `edit ${detail.path}`;
        const reason = kind === 'denied' && output.text ? ` (${output.text})` : '';
        if (subject) digest.steps.push({ outcome: FAILURES[kind], text: subject + reason });
        else if (detail?.type === 'proposal' && reason)
          digest.steps.push({ outcome: FAILURES[kind], text: `the proposed plan${reason}` });
        break;
      }
      case 'compactSummary':
        digest.summary = event.text;
        break;
      case 'sessionEnd':
        if (event.result.outcome !== 'completed')
          digest.ending = event.result.error?.message ?? 'It was stopped.';
        break;
      default:
    }
  }
  return digest;
}
