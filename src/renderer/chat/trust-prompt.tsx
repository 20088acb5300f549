import { ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { focusComposer } from '../composer/focus.ts';
import { tell } from '../ipc/tell.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { baseName } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import styles from './chat-pane.module.css';
import { useChat } from './context.ts';

const RISK =
  'An agent runs a project’s hooks and MCP servers as soon as it starts. Go on only if you know where these files came from.';

function TrustButton(): ReactNode {
  const { id } = useChat();
  return (
    <Button
      isPrimary
      onClick={() => {
        tell('trustFolder', { chatID: id });
        focusComposer();
      }}
    >
      Trust folder
    </Button>
  );
}

export function TrustPrompt(): ReactNode {
  const { folder } = useChat();
  return (
    <div className={layout.centered}>
      <ShieldQuestion />
      <h2>Do you trust {baseName(folder)}?</h2>
      <code className={styles.path}>{folder}</code>
      <p>{RISK}</p>
      <TrustButton />
    </div>
  );
}

export function TrustBanner(): ReactNode {
  return (
    <Banner icon={ShieldQuestion} tone="warning" actions={<TrustButton />}>
      <strong>This folder is not trusted</strong>
      <p>{RISK}</p>
    </Banner>
  );
}
