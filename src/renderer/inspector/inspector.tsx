import type { ReactNode } from 'react';
import { useChat, useChatState } from '../chat/context.ts';
import { Dialog } from '../ui/dialog.tsx';
import { countOf, formatTime } from '../ui/format.ts';
import styles from './inspector.module.css';

export function Inspector(): ReactNode {
  const { dispatch } = useChat();
  const lines = useChatState(({ isStreamInspectorOpen, inspectorBuffer }) =>
    isStreamInspectorOpen ? inspectorBuffer : null,
  );
  const count = useChatState(({ unknownEventCount }) => unknownEventCount);
  if (!lines) return null;
  return (
    <Dialog title="Stream Inspector" onClose={() => dispatch({ type: 'closeStreamInspector' })}>
      <div className={styles.body}>
        <p>The agent has sent {countOf(count, 'line')} that Parley did not understand.</p>
        {lines.map(({ at, reason, raw }, index) => (
          <pre key={index}>{`${formatTime(at)} ${reason}: ${raw}`}</pre>
        ))}
      </div>
    </Dialog>
  );
}
