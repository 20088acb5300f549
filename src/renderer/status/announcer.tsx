import { type AgentChatState, lastTurn } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { approvalTitle } from '../approvals/approval-title.ts';
import { useChat } from '../chat/context.ts';

const MAX_SPOKEN_CHARACTERS = 600;

function finalWords(state: AgentChatState): string {
  const { transcript } = state;
  const entry = lastTurn(state)?.entries.findLast(({ type }) => type === 'message');
  const message = entry?.type === 'message' ? transcript.get(entry.messageID) : undefined;
  const last =
    message?.role === 'user' ? undefined : message?.content.findLast(({ type }) => type === 'text');
  return last?.type === 'text' ? last.text.slice(0, MAX_SPOKEN_CHARACTERS) : '';
}

/** Speaks finished replies and requests, since a transcript that spoke every token would be useless. */
export function Announcer(): ReactNode {
  const { store, folder } = useChat();
  const [text, setText] = useState('');
  useEffect(
    () =>
      store.subscribe((state, before) => {
        if (state.pendingApproval && state.pendingApproval !== before.pendingApproval)
          setText(`Needs you: ${approvalTitle(state.pendingApproval, folder)}`);
        else if (state.openTurn && !before.openTurn) setText('');
        else if (state.sessionResult?.outcome === 'completed' && before.openTurn && !state.openTurn)
          setText(`Finished. ${finalWords(state)}`);
      }),
    [store, folder],
  );
  return (
    <div className="visually-hidden" aria-live="polite">
      {text}
    </div>
  );
}
