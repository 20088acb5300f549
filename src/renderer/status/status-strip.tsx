import { CircleAlert, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { useChat, useChatState } from '../chat/context.ts';
import { Clock } from '../ui/clock.tsx';
import { countOf, formatCost, formatSeconds, formatTokens } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { Spinner } from '../ui/spinner.tsx';
import { useAgentProfile, useWorkspace } from '../workspace/store.ts';
import { type Activity, activityOf } from './activity.ts';
import styles from './status.module.css';

const ICONS = { working: <Spinner />, warning: <Hand />, danger: <CircleAlert />, quiet: null };

export function StatusStrip(): ReactNode {
  return (
    <section className={styles.strip} aria-label="Status">
      <CurrentActivity />
      <Figures />
      <PermissionMode />
    </section>
  );
}

function CurrentActivity(): ReactNode {
  const activity = useChatState(useShallow(activityOf));
  const startedAt = useChatState(({ openTurn }) => openTurn?.startedAt);
  const isBlocked = useChatState(
    ({ commandError }) => commandError !== null && commandError.kind !== 'refused',
  );
  const { folder } = useChat();
  const isTrusted = useWorkspace(({ trustedFolders }) => trustedFolders.includes(folder));
  const { label, tone }: Activity =
    activity.tone === 'quiet' && (isBlocked || !isTrusted)
      ? { label: 'Not running', tone: 'quiet' }
      : activity;
  return (
    <span className={styles.activity} data-tone={tone}>
      {ICONS[tone]}
      <span className={layout.truncated}>{label}</span>
      {startedAt !== undefined && tone === 'working' && (
        <span>
          · <Clock>{(now) => formatSeconds(now - startedAt)}</Clock>
        </span>
      )}
    </span>
  );
}

function Figures(): ReactNode {
  const { dispatch } = useChat();
  const { configuration, contextTokens, costUSD, rateLimit, unknownEventCount } = useChatState(
    useShallow(({ configuration, contextTokens, costUSD, rateLimit, unknownEventCount }) => ({
      configuration,
      contextTokens,
      costUSD,
      rateLimit,
      unknownEventCount,
    })),
  );
  const hasOwnThreshold = useWorkspace(({ settings }) => settings.costAlertThresholdUSD !== null);
  const showsPlan = configuration.billing === 'subscription' && !hasOwnThreshold;
  const utilization = rateLimit?.utilization ?? null;
  return (
    <>
      {unknownEventCount > 0 && (
        <button type="button" onClick={() => dispatch({ type: 'openStreamInspector' })}>
          {countOf(unknownEventCount, 'unknown line')}
        </button>
      )}
      {configuration.model && <span className={styles.secondary}>{configuration.model}</span>}
      {contextTokens !== null && (
        <span className={styles.secondary}>{formatTokens(contextTokens)} context</span>
      )}
      {showsPlan && (
        <span>
          {utilization === null
            ? 'Subscription'
            : `${Math.round(utilization * 100)}% of ${rateLimit?.window ?? 'plan'} limit`}
        </span>
      )}
      {!showsPlan && costUSD !== null && (
        <span title="The agent’s estimate for this chat">{formatCost(costUSD)}</span>
      )}
    </>
  );
}

function PermissionMode(): ReactNode {
  const { dispatch } = useChat();
  const kind = useChatState(({ agentKind }) => agentKind);
  const modes = useAgentProfile(kind)?.permissionModes ?? [];
  const reported = useChatState(({ configuration }) => configuration.permissionMode);
  const preferred = useWorkspace(({ settings }) => settings.agents[kind]?.permissionMode);
  const mode = reported || preferred || modes[0]?.id;
  if (!mode) return null;
  return (
    <select
      aria-label="Permissions"
      value={mode}
      data-unusual={mode !== modes[0]?.id}
      onChange={({ target }) => dispatch({ type: 'permissionModeChosen', mode: target.value })}
    >
      {modes.map(({ id, label }) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
      {!modes.some(({ id }) => id === mode) && <option disabled>{mode}</option>}
    </select>
  );
}
