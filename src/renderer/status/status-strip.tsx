import { CircleAlert, Hand } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useShallow } from 'zustand/shallow';
import { useChat, useChatState } from '../chat/context.ts';
import { Clock } from '../ui/clock.tsx';
import { countOf, formatCost, formatSeconds, formatTime, formatTokens } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { Spinner } from '../ui/spinner.tsx';
import { useAgentProfile, useWorkspace } from '../workspace/store.ts';
import { activityOf, STARTING } from './activity.ts';
import styles from './status.module.css';

const ICONS = { working: <Spinner />, warning: <Hand />, danger: <CircleAlert />, quiet: null };
const clockNow = (): number => Date.now();
const NOTABLE_SILENCE_MS = 5000;
const NEARLY_FULL = 0.8;

export function StatusStrip(): ReactNode {
  return (
    <section className={styles.strip} aria-label="Status">
      <CurrentActivity />
      <UnknownLines />
      <Context />
      <Spending />
    </section>
  );
}

function CurrentActivity(): ReactNode {
  const chat = useChat();
  const { label, tone, since, expectsOutput } = useChatState(
    useShallow((state) => activityOf(state, chat.folder)),
  );
  const isBlocked = useChatState(
    ({ commandError }) => commandError !== null && commandError.kind !== 'refused',
  );
  const isTrusted = useWorkspace(({ trustedFolders }) => trustedFolders.includes(chat.folder));

  // The head does not say when the agent began to start, so that wait is counted from when it showed.
  const shown = useMemo(() => ({ label, at: clockNow() }), [label]);
  const isTimed = since !== null || label === STARTING;

  function time(now: number): string {
    const silence = now - chat.lastOutputAt;
    if (expectsOutput && silence >= NOTABLE_SILENCE_MS)
      return `· nothing from the model for ${formatSeconds(silence)}`;
    const elapsed = now - (since ?? shown.at);
    return elapsed < 1000 ? '' : `· ${formatSeconds(elapsed)}`;
  }
  return (
    <span className={styles.activity} data-tone={tone}>
      {ICONS[tone]}
      <span className={layout.truncated}>
        {tone === 'quiet' && (isBlocked || !isTrusted) ? 'Not running' : label}
      </span>{' '}
      {isTimed && (
        <span>
          <Clock>{time}</Clock>
        </span>
      )}
    </span>
  );
}

function UnknownLines(): ReactNode {
  const { dispatch } = useChat();
  const count = useChatState(({ unknownEventCount }) => unknownEventCount);
  return (
    count > 0 && (
      <button
        type="button"
        className={styles.secondary}
        onClick={() => dispatch({ type: 'openStreamInspector' })}
      >
        {countOf(count, 'unknown line')}
      </button>
    )
  );
}

function Context(): ReactNode {
  const { dispatch } = useChat();
  const used = useChatState(({ contextTokens }) => contextTokens);
  const limit = useChatState(({ configuration }) => configuration.contextLimit);
  const compactPrompt = useAgentProfile(useChatState(({ agentKind }) => agentKind))?.compactPrompt;
  if (!used) return null;
  const text = `${formatTokens(used)}${limit ? ` of ${formatTokens(limit)}` : ''} tokens`;
  return (
    <span className={styles.context} data-full={limit !== undefined && used / limit >= NEARLY_FULL}>
      {limit && (
        <meter
          aria-label="Context"
          aria-valuetext={text}
          title={`Context: ${text}`}
          value={used}
          max={limit}
        />
      )}
      <span className={styles.secondary}>{text}</span>
      {compactPrompt && (
        <button
          type="button"
          title="Summarise the conversation so far to free up context"
          onClick={() => dispatch({ type: 'sendPrompt', input: [{ type: 'text', text: compactPrompt }] })}
        >
          Compact
        </button>
      )}
    </span>
  );
}

function Spending(): ReactNode {
  const costUSD = useChatState((state) => state.costUSD);
  const limit = useChatState(({ rateLimit }) => rateLimit);
  // Only subscribers are told of plan limits.
  const isSubscriber =
    useChatState(({ configuration }) => configuration.billing === 'subscription') || limit !== null;
  const hasOwnThreshold = useWorkspace(({ settings }) => settings.costAlertThresholdUSD !== null);
  const account = useChatState(({ configuration }) => configuration.account);
  const usage = limit?.isExtraUsage
    ? 'Over your plan'
    : typeof limit?.utilization === 'number' &&
      `${Math.round(limit.utilization * 100)}% of ${limit.window ?? 'plan'} limit`;
  const reset = limit?.resetsAt ? `Resets ${formatTime(limit.resetsAt)}` : undefined;
  return (
    <>
      {account && (
        <span className={layout.truncated} title="The account that pays for this chat">
          {account}
        </span>
      )}
      {isSubscriber && (usage || !account) && (
        <span title={reset}>
          {usage || (limit?.status === 'allowed' ? 'Within your plan' : 'Subscription')}
        </span>
      )}
      {costUSD !== null && (!isSubscriber || hasOwnThreshold || limit?.isExtraUsage) && (
        <span title="The agent’s estimate for this chat">{formatCost(costUSD)}</span>
      )}
    </>
  );
}
