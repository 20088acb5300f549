import type { SessionID } from '@parley/agent-chat';
import { Trash } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { focusComposer } from '../composer/focus.ts';
import { tell } from '../ipc/tell.ts';
import { IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { SidePane } from '../ui/side-pane.tsx';
import { usePanels } from '../workspace/panels.ts';
import { useWorkspace } from '../workspace/store.ts';
import { toggleShell, useIsTerminalOpen } from './terminal-actions.ts';
import styles from './terminal.module.css';

const TerminalView = onDemand(() => import('./terminal-view.tsx'));

export function AgentTerminal({ chatID }: { chatID: SessionID }): ReactNode {
  return (
    <section className={styles.agent} aria-label="Agent terminal">
      <TerminalView id={`agent/${chatID}`} />
    </section>
  );
}

export function ShellPane({ chatID }: { chatID: SessionID }): ReactNode {
  const id = `shell/${chatID}` as const;
  const isOpen = useIsTerminalOpen(id);
  const isHidden = usePanels(({ hiddenShells }) => hiddenShells.includes(chatID));
  // The shell may end by itself, with the focus in it.
  useEffect(() => (isOpen && !isHidden ? focusComposer : undefined), [isOpen, isHidden]);
  if (!isOpen || isHidden) return null;
  const actions = (
    <IconButton icon={Trash} label="End the shell" onClick={() => tell('endTerminal', { id })} />
  );
  return (
    <SidePane title="Shell" actions={actions} onClose={() => toggleShell(chatID)}>
      <TerminalView id={id} />
    </SidePane>
  );
}

export function SignInDialog(): ReactNode {
  const id = useWorkspace(({ terminals }) => terminals.find((each) => each.startsWith('signIn/')));
  return (
    id && (
      <Dialog title="Sign in" onClose={() => tell('endTerminal', { id })}>
        <div className={styles.signIn}>
          <TerminalView id={id} />
        </div>
      </Dialog>
    )
  );
}
