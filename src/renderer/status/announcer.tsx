import { type AgentChatState, lastMessage } from '@parley/agent-chat';
import { type ReactNode, useEffect, useState } from 'react';
import { approvalTitle } from '../approvals/approval-title.ts';
import { useChat } from '../chat/context.ts';
import { useWorkspace } from '../workspace/store.ts';

const MAX_SPOKEN_CHARACTERS = 600;

function finalWords(state: AgentChatState): string {
  const message = lastMessage(state);
  const last =
    message?.role === 'user' ? undefined : message?.content.findLast(({ type }) => type === 'text');
  if (last?.type !== 'text') return '';
  const start = last.text.slice(0, MAX_SPOKEN_CHARACTERS).replace(/[*`#|]/g, '');
  return last.text.length > MAX_SPOKEN_CHARACTERS ? `${start}… The rest is in the transcript.` : start;
}

function newsOf(state: AgentChatState, before: AgentChatState, folder: string): string | null {
  const { pendingApproval, openTurn, sessionResult, configuration } = state;
  if (pendingApproval && pendingApproval.id !== before.pendingApproval?.id)
    return `Needs you: ${approvalTitle(pendingApproval, folder)}`;
  if (openTurn && !before.openTurn) return '';
  if (sessionResult?.outcome === 'completed' && before.openTurn && !openTurn)
    return `Finished. ${finalWords(state)}`;
  if (configuration.permissionMode === before.configuration.permissionMode) return null;
  const modes =
    useWorkspace.getState().agents.find(({ kind }) => kind === state.agentKind)?.permissionModes ?? [];
  // The agent's first report is only the mode that the chat begins in.
  const isChange = before.configuration.permissionMode !== undefined;
  return isChange
    ? `Permissions: ${modes.find(({ id }) => id === configuration.permissionMode)?.label ?? configuration.permissionMode}`
    : null;
}

/** Speaks finished replies and requests, since a transcript that spoke every token would be useless. */
export function Announcer(): ReactNode {
  const { store, folder } = useChat();
  const [spoken, setSpoken] = useState({ text: '', count: 0 });
  useEffect(
    () =>
      store.subscribe((state, before) => {
        const text = newsOf(state, before, folder);
        if (text !== null) setSpoken(({ count }) => ({ text, count: count + 1 }));
      }),
    [store, folder],
  );
  return (
    <div className="visually-hidden" aria-live="polite">
      {/* A new element each time, or the same words twice running would be spoken once. */}
      <span key={spoken.count}>{spoken.text}</span>
    </div>
  );
}
