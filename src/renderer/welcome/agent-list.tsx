import type { AgentProfile } from '@parley/agent-chat/agents';
import { CircleCheck, CircleDashed, KeyRound, PackageSearch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { SignInButton } from '../agents/sign-in.tsx';
import type { AgentDetection } from '../../preload/contract.ts';
import { useOfferedAgents } from '../agents/capabilities.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { ShellCommand } from '../status/shell-command.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { withTilde } from '../ui/format.ts';
import { useWorkspace } from '../workspace/store.ts';
import styles from './agent-list.module.css';

/** Which agents were found, their versions, and whether each is signed in. */
export function AgentList(): ReactNode {
  const agents = useOfferedAgents();
  const agentSettings = useWorkspace(({ settings }) => settings.agents);
  const [detections, setDetections] = useState<readonly AgentDetection[] | null>(null);
  const detect = (): void => void request('detectAgents', {}).then(setDetections, reportFailure);
  const terminals = useWorkspace((workspace) => workspace.terminals);
  useEffect(detect, [agentSettings, terminals]);

  const again = (
    <Button
      onClick={() => {
        setDetections(null);
        detect();
      }}
    >
      Check again
    </Button>
  );
  const rows = agents.flatMap((agent) => {
    const found = detections?.find(({ kind }) => kind === agent.kind);
    return found ? [{ agent, found }] : [];
  });
  const present = rows.filter(({ found }) => !('error' in found) || found.error.kind !== 'notInstalled');
  // One agent is enough, so only someone with none is urged to install the first.
  const shown = present.length > 0 ? present : rows.slice(0, 1);
  const others = rows.filter((row) => !shown.includes(row));

  return (
    <section className={styles.list} aria-label="Agents">
      {!detections && (
        <Banner icon={CircleDashed} tone="neutral">
          Looking for agents…
        </Banner>
      )}
      {shown.map((row) => (
        <Detected key={row.agent.kind} {...row} again={again} />
      ))}
      {others.length > 0 && (
        <details className={styles.others}>
          <summary>
            Parley also works with{' '}
            {new Intl.ListFormat('en-GB').format(others.map(({ agent }) => agent.name))}
          </summary>
          {others.map(
            ({ agent: { kind, commands } }) =>
              commands && <ShellCommand key={kind} command={commands.install} />,
          )}
        </details>
      )}
    </section>
  );
}

function Detected({
  agent: { kind, name, commands },
  found,
  again,
}: {
  agent: AgentProfile;
  found: AgentDetection;
  again: ReactNode;
}): ReactNode {
  if ('error' in found) {
    return (
      <Banner icon={PackageSearch} tone="warning" actions={again}>
        <p>{found.error.message}</p>
        {commands && (
          <ShellCommand command={found.error.kind === 'tooOld' ? commands.update : commands.install} />
        )}
      </Banner>
    );
  }

  const { path, version, isSignedIn } = found;
  const actions = (
    <>
      <SignInButton kind={kind} />
      {again}
    </>
  );
  return (
    <Banner
      icon={isSignedIn === false ? KeyRound : CircleCheck}
      tone={isSignedIn === false ? 'warning' : 'neutral'}
      actions={isSignedIn === false && actions}
    >
      <p>
        <strong>{name}</strong> {version} ·{' '}
        {isSignedIn === null ? 'Installed' : isSignedIn ? 'Signed in' : 'Not signed in'}
      </p>
      <p className={styles.path}>{withTilde(useWorkspace.getState().homeFolder, path)}</p>
    </Banner>
  );
}
