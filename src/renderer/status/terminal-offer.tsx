import type { ReactNode } from 'react';
import { useChat } from '../chat/context.ts';
import { openAsTerminal } from '../terminal/terminal-actions.ts';
import { Button } from '../ui/button.tsx';

/** Opens the conversation in the agent's own terminal UI, and runs `command` there. */
export function TerminalOffer({ command }: { command?: string }): ReactNode {
  const { id, view } = useChat();
  function open(): void {
    view.setState({ terminalCommand: null });
    openAsTerminal(id, command);
  }
  return <Button onClick={open}>Open as Terminal</Button>;
}
