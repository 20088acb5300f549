import type { AgentKind } from '@parley/agent-chat';
import { type ReactNode, useId } from 'react';
import styles from './agents.module.css';
import { useOfferedAgents } from './capabilities.ts';

export function AgentChoice({
  only,
  value,
  onChoose,
}: {
  only?: readonly AgentKind[];
  value: AgentKind | undefined;
  onChoose: (kind: AgentKind) => void;
}): ReactNode {
  const name = useId();
  const agents = useOfferedAgents().filter(({ kind }) => only?.includes(kind) ?? true);
  return (
    <div className={styles.choice} role="radiogroup" aria-label="Agent">
      {agents.map((agent) => (
        <label key={agent.kind}>
          <input
            type="radio"
            name={name}
            checked={agent.kind === value}
            onChange={() => onChoose(agent.kind)}
          />
          {agent.name}
        </label>
      ))}
    </div>
  );
}
