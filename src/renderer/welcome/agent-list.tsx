import { CircleCheck, CircleDashed, KeyRound, PackageSearch } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { AgentDetection } from '../../preload/contract.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure, tell } from '../ipc/tell.ts';
import { ShellCommand } from '../status/shell-command.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { withTilde } from '../ui/format.ts';
import { useWorkspace } from '../workspace/store.ts';
import styles from './agent-list.module.css';

/** Which agents were found, their versions, and whether each is signed in. */
export function AgentList(): ReactNode {
  const { agents, homeFolder } = useWorkspace.getState();
  const agentSettings = useWorkspace(({ settings }) => settings.agents);
  const [detections, setDetections] = useState<readonly AgentDetection[]>([]);
  const detect = (): void => void request('detectAgents', {}).then(setDetections, reportFailure);
  const terminals = useWorkspace((workspace) => workspace.terminals);
  useEffect(detect, [agentSettings, terminals]);
  const again = (
    <Button
      onClick={() => {
        setDetections([]);
        detect();
      }}
    >
      Check again
    </Button>
  );

  return (
    <section className={styles.list} aria-label="Agents">
      {agents.map(({ kind, name, installCommand, updateCommand }) => {
        const found = detections.find((detection) => detection.kind === kind);
        if (!found) {
          return (
            <Banner key={kind} icon={CircleDashed} tone="neutral">
              Looking for {name}…
            </Banner>
          );
        }
        if ('error' in found) {
          return (
            <Banner key={kind} icon={PackageSearch} tone="warning" actions={again}>
              <p>{found.error.message}</p>
              <ShellCommand command={found.error.kind === 'tooOld' ? updateCommand : installCommand} />
            </Banner>
          );
        }
        const { path, version, isSignedIn } = found;
        return (
          <Banner
            key={kind}
            icon={isSignedIn ? CircleCheck : KeyRound}
            tone={isSignedIn ? 'neutral' : 'warning'}
            actions={
              !isSignedIn && (
                <>
                  <Button isPrimary onClick={() => tell('signIn', { kind })}>
                    Sign in
                  </Button>
                  {again}
                </>
              )
            }
          >
            <p>
              <strong>{name}</strong> {version} · {isSignedIn ? 'Signed in' : 'Not signed in'}
            </p>
            <p className={styles.path}>{withTilde(homeFolder, path)}</p>
          </Banner>
        );
      })}
    </section>
  );
}
