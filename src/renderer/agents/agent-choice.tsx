import type { AgentKind } from '@parley/agent-chat';
import { type ReactNode, useId } from 'react';
import styles from './agents.module.css';
import { useOfferedAgents } from './capabilities.ts';

export function AgentChoice({
  value,
  onChoose,
}: {
  value: AgentKind;
  onChoose: (kind: AgentKind) => void;
}): ReactNode {
  const name = useId();
  return (
    <div className={styles.choice} role="radiogroup" aria-label="Agent">
      {useOfferedAgents().map((agent) => (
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
