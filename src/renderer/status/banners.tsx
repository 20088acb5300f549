import { inputOfDraft, type RetryReason } from '@parley/agent-chat';
import {
  CircleDollarSign,
  FileWarning,
  Gauge,
  GitFork,
  RefreshCw,
  SquareTerminal,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { useChat, useChatState } from '../chat/context.ts';
import { focusComposer } from '../composer/focus.ts';
import { tell } from '../ipc/tell.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Clock } from '../ui/clock.tsx';
import { formatCost, formatMinutes, formatSeconds, formatTime } from '../ui/format.ts';
import { isWorkingElsewhere } from './activity.ts';
import { HandOffOffer, Problem } from './problem.tsx';
import { TerminalOffer } from './terminal-offer.tsx';

const RETRY_CAUSES: Record<RetryReason, string> = {
  overloaded: 'The model is overloaded',
  rateLimit: 'Rate limited',
  authentication: 'Your sign-in or API key was refused',
  serverError: 'The model’s service failed',
  connection: 'The connection was lost',
  unknown: 'The request failed',
};

export function Banners(): ReactNode {
  return (
    <>
      <CommandError />
      <SettingsBanner />
      <RetryBanner />
      <RateLimitBanner />
      <CostBanner />
      <ServersBanner />
      <TerminalBanner /> <ElsewhereBanner />
    </>
  );
}

/** A problem that belongs to no turn. One that ended a turn is in the transcript. */
export function CommandError(): ReactNode {
  const chat = useChat();
  const commandError = useChatState((state) => state.commandError);
  const exitError = useChatState(({ failure }) => (failure?.turnID === null ? failure.error : null));
  const error = commandError ?? exitError;
  // The trust prompt and the storage alert say these already.
  if (!error || error.kind === 'untrusted' || error.kind === 'storage') return null;

  function tryAgain(): void {
    chat.startAgent();
    if (exitError && chat.store.getState().queue.length > 0) tell('resumeQueue', { chatID: chat.id });
  }
  function sendAnyway(): void {
    tell('waiveCostLimit', { chatID: chat.id });
    chat.dispatch({
      type: inputOfDraft(chat.store.getState()).length > 0 ? 'sendMessage' : 'resendLastPrompt',
    });
  }
  const retry =
    error.kind === 'costLimit'
      ? { label: 'Send anyway', run: sendAnyway }
      : { label: 'Try again', run: tryAgain };
  return (
    <Problem
      error={error}
      retry={error.kind === 'refused' ? undefined : retry}
      {...(commandError && { onDismiss: () => chat.dispatch({ type: 'dismissCommandError' }) })}
    />
  );
}

function SettingsBanner(): ReactNode {
  const problems = useChatState(({ configuration }) => configuration.settingsProblems);
  if (!problems?.length) return null;
  return (
    <Banner icon={FileWarning} tone="warning" role="status">
      {problems.map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
    </Banner>
  );
}

function RetryBanner(): ReactNode {
  const retry = useChatState(({ apiRetry }) => apiRetry);
  if (!retry) return null;
  const { reason, httpStatus, attempt, maxAttempts, retryAt } = retry;
  return (
    <Banner
      icon={RefreshCw}
      tone={reason === 'authentication' ? 'danger' : 'warning'}
      actions={reason === 'rateLimit' && <HandOffOffer />}
    >
      <p>
        <strong>
          {RETRY_CAUSES[reason]}
          {httpStatus && ` (${httpStatus})`}.
        </strong>{' '}
        Retrying{' '}
        <Clock>
          {(now) =>
            retryAt === null ? 'soon' : retryAt - now > 1000 ? `in ${formatSeconds(retryAt - now)}` : 'now'
          }
        </Clock>
        , attempt {attempt}
        {maxAttempts !== null && ` of ${maxAttempts}`}.
      </p>
    </Banner>
  );
}

function RateLimitBanner(): ReactNode {
  const limit = useChatState(({ rateLimit }) => rateLimit);
  if (!limit || (limit.status === 'allowed' && !limit.isExtraUsage)) return null;
  const { status, window, utilization, resetsAt, isExtraUsage } = limit;
  const name = `your ${window ?? 'usage'} limit`;
  const used = isExtraUsage
    ? `You have used up ${name}, and are now paying for extra usage.`
    : utilization === null
      ? `You are close to ${name}.`
      : `You have used ${Math.round(utilization * 100)}% of ${name}.`;
  return (
    <Banner
      icon={Gauge}
      tone={status === 'rejected' ? 'danger' : 'warning'}
      role="status"
      actions={status === 'rejected' && <HandOffOffer />}
    >
      <p>
        <strong>{status === 'rejected' ? `You have reached ${name}.` : used}</strong>{' '}
        {resetsAt && (
          <Clock>
            {(now) =>
              resetsAt > now
                ? `It resets in ${formatMinutes(resetsAt - now)}, at ${formatTime(resetsAt)}.`
                : 'It has reset since.'
            }
          </Clock>
        )}
      </p>
    </Banner>
  );
}

const SERVER_TROUBLES: Record<string, string> = {
  failed: 'failed to start',
  'needs-auth': 'needs you to sign in',
};

function ServersBanner(): ReactNode {
  const chat = useChat();
  const servers = useChatState(({ sessionInit }) => sessionInit?.mcpServers);
  const dismissed = useStore(chat.view, ({ dismissedServers }) => dismissedServers);
  const troubles = servers
    ?.flatMap(({ name, status }) => (SERVER_TROUBLES[status] ? `“${name}” ${SERVER_TROUBLES[status]}` : []))
    .join(', ');
  if (!troubles || troubles === dismissed) return null;
  return (
    <Banner
      icon={Unplug}
      tone="warning"
      role="status"
      onDismiss={() => chat.changeView({ dismissedServers: troubles })}
    >
      <p>
        <strong>MCP server {troubles}.</strong> The agent works without those tools.
      </p>
    </Banner>
  );
}

function TerminalBanner(): ReactNode {
  const { view, dispatch } = useChat();
  const command = useStore(view, ({ terminalCommand }) => terminalCommand);
  const isInDraft = useChatState(({ inputDraft }) => inputDraft.trim() === command);
  function sendAsMessage(): void {
    view.setState({ terminalCommand: null });
    focusComposer();
    dispatch({ type: 'sendMessage' });
  }
  return (
    command && (
      <Banner
        icon={SquareTerminal}
        tone="neutral"
        role="status"
        actions={
          <>
            <TerminalOffer command={command} />
            {isInDraft && <Button onClick={sendAsMessage}>Send as a message</Button>}
          </>
        }
        onDismiss={() => view.setState({ terminalCommand: null })}
      >
        <p>
          <strong>{command}</strong> works only in the agent’s terminal UI.{' '}
        </p>
      </Banner>
    )
  );
}

function ElsewhereBanner(): ReactNode {
  return (
    useChatState((state) => state.inputDraft !== '' && isWorkingElsewhere(state)) && (
      <Banner icon={GitFork} tone="neutral" role="status">
        <p>
          <strong>An agent outside Parley is still at work on this conversation.</strong> A message from here
          goes on without the rest of that work.
        </p>
      </Banner>
    )
  );
}

function CostBanner(): ReactNode {
  const chat = useChat();
  const cost = useChatState(({ costAlertShown, costUSD }) => (costAlertShown ? costUSD : null));
  const isDismissed = useStore(chat.view, ({ isCostAlertDismissed }) => isCostAlertDismissed);
  if (cost === null || isDismissed) return null;
  return (
    <Banner
      icon={CircleDollarSign}
      tone="warning"
      role="status"
      onDismiss={() => chat.changeView({ isCostAlertDismissed: true })}
    >
      <p>
        <strong>This chat has cost about {formatCost(cost)}.</strong> That is past your alert, which you can
        change in Settings.
      </p>
    </Banner>
  );
}
