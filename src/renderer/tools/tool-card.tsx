import {
  countChanges,
  isUnfinished,
  outputOf,
  type ToolCall,
  type ToolCallID,
  type ToolDetail,
  type ToolKind,
} from '@parley/agent-chat';
import {
  Ban,
  Bot,
  CircleDashed,
  CircleX,
  FileText,
  Globe,
  Hand,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  Pencil,
  Plug,
  Search,
  Sparkles,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { revealInvisible } from '../code/invisible.ts';
import { LineCounts } from '../code/line-counts.tsx';
import { Clock } from '../ui/clock.tsx';
import { countOf, formatDuration, formatSeconds } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { Spinner } from '../ui/spinner.tsx';
import { declinedAs, describeCall, hasFailed, isWaiting } from './describe-call.ts';
import { Disclosure } from './disclosure.tsx';
import { SubagentTranscript } from './subagent-transcript.tsx';
import { ToolBody } from './tool-body.tsx';
import styles from './tools.module.css';

const ICONS: Record<ToolKind, LucideIcon> = {
  read: FileText,
  edit: Pencil,
  execute: SquareTerminal,
  search: Search,
  fetch: Globe,
  think: ListChecks,
  subagent: Bot,
  other: Wrench,
};

const DETAIL_ICONS: Partial<Record<ToolDetail['type'], LucideIcon>> = {
  mcp: Plug,
  skill: Sparkles,
  questions: MessageCircleQuestion,
};

const MAX_OPEN_DIFF_LINES = 24;
/** A quicker call's time is not worth the reader's. */
const MIN_SHOWN_DURATION_MS = 1000;

function startsOpen(call: ToolCall): boolean {
  const diffLines = outputOf(call)?.hunks?.reduce((sum, { lines }) => sum + lines.length, 0);
  const isPrinting = call.status.type === 'inProgress' && call.liveOutput !== '' && !call.isBackground;
  return (
    hasFailed(call) ||
    isPrinting ||
    outputOf(call)?.answers !== undefined ||
    (diffLines !== undefined && diffLines <= MAX_OPEN_DIFF_LINES)
  );
}

const renderCall = (id: ToolCallID): ReactNode => <ToolCard id={id} />;

export const ToolCard = memo(function ToolCard({ id }: { id: ToolCallID }): ReactNode {
  const { folder } = useChat();
  const call = useChatState(({ toolCalls }) => toolCalls.get(id));
  const isAsking = useChatState(({ approvals }) => approvals.some(({ toolCallID }) => toolCallID === id));
  if (!call) return null;

  const { verb, subject } = describeCall(call, folder);
  const Subject =
    call.kind === 'execute' || (call.detail?.type === 'search' && call.detail.scope !== 'web')
      ? 'code'
      : 'span';
  const summary = (
    <>
      <StatusIcon call={call} isAsking={isAsking} />
      <span>{verb}</span> <Subject className={styles.subject}>{subject}</Subject>{' '}
      {isAsking ? <span className={styles.waiting}>· needs you</span> : <Outcome call={call} />}
    </>
  );
  return (
    <Disclosure id={id} startsOpen={startsOpen(call)} summary={summary}>
      {call.detail?.type === 'subagent' ? (
        <SubagentTranscript call={call} prompt={call.detail.prompt} renderCall={renderCall} />
      ) : (
        call.detail && <ToolBody call={call} detail={call.detail} />
      )}
    </Disclosure>
  );
});

/** A command such as a dev server may run for hours, and is not the agent at work. */
const runsUnattended = ({ isBackground, kind }: ToolCall): boolean => isBackground && kind !== 'subagent';

function StatusIcon({ call, isAsking }: { call: ToolCall; isAsking: boolean }): ReactNode {
  const { status, kind, detail } = call;
  const Icon = (detail && DETAIL_ICONS[detail.type]) ?? ICONS[kind];
  if (isAsking) return <Hand className={styles.waiting} />;
  if (isWaiting(call)) return <CircleDashed />;
  if (status.type === 'failed' && !declinedAs(call))
    return status.reason.kind === 'error' ? <CircleX className={styles.bad} /> : <Ban />;
  return isUnfinished(call) && !runsUnattended(call) ? <Spinner /> : <Icon />;
}

function Outcome({ call }: { call: ToolCall }): ReactNode {
  const { status, progress, isBackground, partialInput } = call;
  if (isWaiting(call)) return <span>· waiting</span>;
  if (status.type === 'pending')
    return partialInput?.lineCount ? <span>· {countOf(partialInput.lineCount, 'line')} so far</span> : null;
  if (status.type === 'inProgress') {
    if (runsUnattended(call)) return <span>· in the background</span>;
    return (
      <>
        {isBackground && <span>· in the background </span>}
        {progress && <span className={layout.truncated}>· {revealInvisible(progress)} </span>}
        <span>
          <Clock>
            {(now) =>
              now - status.startedAt < MIN_SHOWN_DURATION_MS
                ? ''
                : `· ${formatSeconds(now - status.startedAt)}`
            }
          </Clock>
        </span>
      </>
    );
  }

  const time = status.duration >= MIN_SHOWN_DURATION_MS && <span>· {formatDuration(status.duration)}</span>;
  if (status.type === 'failed') {
    const { kind, exitCode } = status.reason;
    const outcome =
      kind === 'error' ? (
        <span className={styles.bad}>· failed{exitCode !== undefined && ` (exit ${exitCode})`}</span>
      ) : (
        <span>· {declinedAs(call) ?? kind}</span>
      );
    return (
      <>
        {outcome} {time}
      </>
    );
  }
  const found = status.output.places ?? status.output.links;
  if (found) return <span>· {countOf(found.length, 'result')}</span>;
  if (!status.output.hunks) return time;
  return <LineCounts {...countChanges(status.output.hunks)} />;
}
