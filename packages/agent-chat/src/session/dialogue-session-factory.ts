import type { AgentKind, SessionID, ToolCallID, ToolDetail, ToolKind } from '../model/index.ts';
import type { AgentChatSession } from './agent-chat-session.ts';
import type { TerminalSession } from './terminal-session.ts';

/** `Terminal` is the way to the agent: its process where that is at hand, or a channel to the process's owner. */
export type DialogueSessionFactory<Terminal = TerminalSession> = (
  id: SessionID,
  terminal: Terminal,
  kind: AgentKind,
) => AgentChatSession;

export interface ToolAboutToRun {
  readonly id: ToolCallID;
  readonly name: string;
  readonly kind: ToolKind;
  readonly detail: ToolDetail;
}

/** The package has no clock or randomness of its own. */
export interface SessionEnvironment {
  readonly now: () => number;
  readonly sleep: (ms: number) => Promise<void>;
  /** Returns a new UUID. */
  readonly newID: () => string;
  /** Runs the agent's own program, for what its protocol does not tell. */
  readonly runAgent?: (args: readonly string[]) => Promise<{ readonly stdout: string }>;
  /** An agent that `waitsBeforeTools` runs a tool that can change files only once this has resolved. */
  readonly beforeTool?: (tool: ToolAboutToRun) => Promise<void>;
}
