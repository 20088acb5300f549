import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands/run-command.ts';
import { Button } from '../ui/button.tsx';
import layout from '../ui/layout.module.css';
import { AgentList } from './agent-list.tsx';

export function Welcome(): ReactNode {
  return (
    <div className={layout.centered}>
      <MessagesSquare />
      <h2>Welcome to Parley</h2>
      <p>Open a project’s folder to work on it with a coding agent.</p>
      <Button isPrimary onClick={() => runCommand('openFolder')}>
        Open folder…
      </Button>
      <AgentList />
    </div>
  );
}
