import type { AgentKind } from '@parley/agent-chat';
import type { SignInMethod } from '@parley/agent-chat/agents';
import { type ReactNode, useState } from 'react';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import styles from './sign-in.module.css';

export function SignInButton({ kind }: { kind: AgentKind }): ReactNode {
  const [methods, setMethods] = useState<readonly SignInMethod[]>([]);
  function signIn(methodID: string | null): void {
    setMethods([]);
    request('signIn', { kind, methodID }).then(setMethods, reportFailure);
  }
  return (
    <>
      <Button isPrimary onClick={() => signIn(null)}>
        Sign in
      </Button>
      {methods.length > 0 && (
        <Dialog title="Choose how to sign in" onClose={() => setMethods([])}>
          <div className={styles.methods}>
            {methods.map(({ id, name, description }) => (
              <button key={id} type="button" onClick={() => signIn(id)}>
                <strong>{name}</strong>
                {description && <span>{description}</span>}
              </button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
