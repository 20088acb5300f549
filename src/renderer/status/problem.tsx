import type { AssistantError } from '@parley/agent-chat';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { SignInButton } from '../agents/sign-in.tsx';
import { useChatState } from '../chat/context.ts';
import { tell } from '../ipc/tell.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { usePanels } from '../workspace/panels.ts';
import { useAgentProfile } from '../workspace/store.ts';
import { ShellCommand } from './shell-command.tsx';
import styles from './status.module.css';

type Kind = AssistantError['kind'];

const PROBLEM_TITLES: Record<Kind, string> = {
  notInstalled: 'Agent not found',
  tooOld: 'The agent needs an update',
  signedOut: 'Not signed in',
  folderMissing: 'Folder not found',
  sessionMissing: 'The agent has lost this conversation',
  crashed: 'The agent ended unexpectedly',
  unresponsive: 'The agent is not answering',
  rateLimit: 'Rate limit reached',
  billing: 'Billing problem',
  badRequest: 'The request was refused',
  configuration: 'Check the agent’s settings',
  outputLimit: 'The reply was too long',
  server: 'The model’s service failed',
  storage: 'Not saved',
  costLimit: 'Cost limit reached',
  untrusted: 'Folder not trusted',
  refused: 'That did not go through',
  other: 'Something went wrong',
};

const FIXED_IN_SETTINGS = new Set<Kind>(['notInstalled', 'tooOld', 'costLimit']);

interface Props {
  readonly error: AssistantError;
  /** The way on. Without one the problem is history, and shows only what happened. */
  readonly retry?: { readonly label: string; readonly run: () => void } | undefined;
  readonly onDismiss?: () => void;
  /** Set when the prompt had an attachment, which may be what the service refused. */
  readonly sendWithoutAttachments?: (() => void) | undefined;
}

export const HandOffOffer = (): ReactNode => (
  <Button onClick={() => usePanels.setState({ dialog: 'handOff' })}>Continue with…</Button>
);

export function Problem({
  error: { kind, message, detail },
  retry,
  onDismiss,
  sendWithoutAttachments,
}: Props): ReactNode {
  const agent = useAgentProfile(useChatState(({ agentKind }) => agentKind));
  const remedies: Partial<Record<Kind, [advice: string, command?: string]>> = {
    notInstalled: ['Install it in a terminal, or give its path in Settings.', agent?.commands?.install],
    tooOld: ['Update it in a terminal, then try again.', agent?.commands?.update],
    signedOut: ['Sign in, then try again.'],
    folderMissing: ['Put it back and try again, or open another folder. This chat is kept.'],
  };
  const remedy = sendWithoutAttachments
    ? ['The attachment may be the cause. Your next message removes it from what the agent remembers.']
    : remedies[kind];
  const [advice, command] = (retry && remedy) ?? [];
  const actions = retry && (
    <>
      {kind === 'signedOut' && agent?.capabilities.includes('signIn') && <SignInButton kind={agent.kind} />}
      {sendWithoutAttachments && (
        <Button isPrimary onClick={({ detail }) => detail < 2 && sendWithoutAttachments()}>
          Go on without it
        </Button>
      )}
      <Button onClick={({ detail }) => detail < 2 && retry.run()}>{retry.label}</Button>
      {(kind === 'rateLimit' || kind === 'billing') && <HandOffOffer />}{' '}
      {FIXED_IN_SETTINGS.has(kind) && (
        <Button onClick={() => usePanels.setState({ dialog: 'settings' })}>Open Settings</Button>
      )}
      {kind === 'folderMissing' && <Button onClick={() => tell('pickFolder', {})}>Open folder…</Button>}
    </>
  );
  return (
    <Banner
      icon={CircleAlert}
      tone={retry ? 'danger' : 'neutral'}
      role={retry && 'alert'}
      actions={actions}
      onDismiss={onDismiss}
    >
      <strong>{PROBLEM_TITLES[kind]}</strong>
      <p>{message}</p>
      {detail && <pre className={styles.stderr}>{detail}</pre>}
      {advice && <p>{advice}</p>}
      {command && <ShellCommand command={command} />}
    </Banner>
  );
}
