import type { AgentKind, SessionID } from '../model/index.ts';
import type { AgentChatSession } from './agent-chat-session.ts';
import type { TerminalSession } from './terminal-session.ts';

/** `Terminal` is the way to the agent: its process where that is at hand, or a channel to the process's owner. */
export type DialogueSessionFactory<Terminal = TerminalSession> = (
  id: SessionID,
  terminal: Terminal,
  kind: AgentKind,
) => AgentChatSession;

/** The package has no clock or randomness of its own. */
export interface SessionEnvironment {
  readonly now: () => number;
  readonly sleep: (ms: number) => Promise<void>;
  /** Returns a new UUID. */
  readonly newID: () => string;
}
