import { z } from 'zod';
import type { Notice } from '../../model/index.ts';
import { optional } from '../common/lenient.ts';
import type { LineOf } from './wire/line.ts';
import type { SystemLine, SystemLineOf } from './wire/system-line.ts';

const MAX_REASON_LENGTH = 4000;
const STOP_HOOK_ERROR = 'stop-hook-error';

const text = optional(z.string());
const HookAnswer = z.object({
  continue: optional(z.boolean()),
  stopReason: text,
  decision: text,
  reason: text,
  hookSpecificOutput: optional(
    z.object({
      permissionDecision: text,
      permissionDecisionReason: text,
      decision: optional(z.object({ behavior: z.string(), message: text })),
    }),
  ),
});

/** What a hook does by exiting with 2, where that is more than to object. */
const BLOCKS = new Map([
  ['PreToolUse', 'blocked the call'],
  ['PermissionRequest', 'blocked the call'],
  ['PreCompact', 'blocked compaction'],
  ['Stop', 'sent the agent back to work'],
  ['SubagentStop', 'sent the subagent back to work'],
]);

const warning = (message: string): Notice => ({ level: 'warning', text: message });

function parseAnswer(stdout: string): z.infer<typeof HookAnswer> {
  try {
    return HookAnswer.parse(JSON.parse(stdout));
  } catch {
    return {};
  }
}

function hookVerdict(line: SystemLineOf<'hook_response'>): [what: string, reason: string | undefined] | null {
  const { hook_event: event = '', outcome, exit_code: code, stdout = '', stderr, output } = line;
  const answer = parseAnswer(stdout);
  const { permissionDecision, permissionDecisionReason, decision } = answer.hookSpecificOutput ?? {};
  const isDenied =
    answer.decision === 'block' || permissionDecision === 'deny' || decision?.behavior === 'deny';
  if (isDenied || code === 2 || answer.continue === false) {
    // The CLI explains a blocked prompt in a line of its own.
    if (event === 'UserPromptSubmit') return null;
    if (answer.continue === false) return ['stopped the agent', answer.stopReason];
    return [
      BLOCKS.get(event) ?? 'objected',
      answer.reason ?? permissionDecisionReason ?? decision?.message ?? stderr,
    ];
  }
  if (outcome === 'cancelled') return ['timed out or was stopped', stderr];
  return outcome === 'error' ? [code ? `failed with exit code ${code}` : 'failed', stderr || output] : null;
}

function hookNotice(line: SystemLineOf<'hook_response'>): Notice | null {
  const [what, rawReason = ''] = hookVerdict(line) ?? [];
  const reason = rawReason.trim();
  const cut =
    reason.length > MAX_REASON_LENGTH ? `… (${reason.length - MAX_REASON_LENGTH} more characters)` : '';
  const ending = reason ? `: ${reason.slice(0, MAX_REASON_LENGTH)}${cut}` : '.';
  return what ? warning(`The hook ${line.hook_name} ${what}${ending}`) : null;
}

/** The CLI words some remarks for its terminal UI. */
const withoutKeyHint = (remark: string): string => remark.replace(/\s*(?:· |\()ctrl\+\w to [^)\n]*\)?/gi, '');

/** What a line has to tell the user, if anything. */
function noticeOf(line: SystemLine): Notice | null {
  switch (line.subtype) {
    case 'hook_response':
      return hookNotice(line);
    case 'notification':
      return line.key === STOP_HOOK_ERROR
        ? warning('A Stop hook failed, and gave no reason.')
        : { level: 'info', text: withoutKeyHint(line.text) };
    case 'session_writes_lost':
      return warning(
        'The disk is full, so Claude Code could not save all of this session. It may not resume whole.',
      );
    case 'informational':
    case 'local_command_output':
    case 'model_refusal_fallback':
    case 'model_refusal_no_fallback': {
      const isWarning = line.level === 'warning' || line.subtype === 'model_refusal_no_fallback';
      return line.content
        ? { level: isWarning ? 'warning' : 'info', text: withoutKeyHint(line.content) }
        : null;
    }
    default:
      return null;
  }
}

/** The CLI tells of a command hook up to three times, and of a hook that asks a model only in the later two ways. */
export class Notices {
  readonly #show: (notice: Notice) => void;
  #isHookExplained = false;

  constructor(show: (notice: Notice) => void) {
    this.#show = show;
  }

  system(line: SystemLine): void {
    if (line.subtype === 'notification' && line.key === STOP_HOOK_ERROR && this.#isHookExplained) return;
    const notice = noticeOf(line);
    if (!notice) return;
    this.#isHookExplained ||= line.subtype === 'hook_response' && (line.hook_event ?? '').endsWith('Stop');
    this.#show(notice);
  }

  /** What the model is told when a hook sends it back to work. */
  hookFeedback({ hook_feedback, message: { content } }: LineOf<'user'>): void {
    if (!hook_feedback || this.#isHookExplained) return;
    this.#isHookExplained = true;
    const feedback =
      typeof content === 'string'
        ? content
        : content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    this.#show(warning(feedback.trim()));
  }

  replied(): void {
    this.#isHookExplained = false;
  }
}

/** The CLI drops an attachment that the service refuses, and asks again without it. */
export const droppedMediaNotice = (media: string | undefined): Notice =>
  warning(
    `The service could not read ${media === 'image' ? 'an image' : media === 'document' ? 'a PDF' : 'an attachment'}, so it was removed. The model did not get it.`,
  );
