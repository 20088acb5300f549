import type { ReactNode } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { useAgentProfile } from '../workspace/store.ts';
import { ShellCommand } from './shell-command.tsx';

const quoted = (word: string): string =>
  /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The command that opens this conversation in the agent's own terminal UI. */
export function TerminalOffer(): ReactNode {
  const { folder } = useChat();
  const agent = useAgentProfile(useChatState(({ agentKind }) => agentKind));
  const sessionID = useChatState(({ sessionInit }) => sessionInit?.agentSessionID);
  return (
    agent && (
      <ShellCommand
        command={`cd ${quoted(folder)} && ${sessionID ? `${agent.resumeCommand} ${quoted(sessionID)}` : agent.terminalCommand}`}
      />
    )
  );
}
