/** A chat's shell, a chat's agent in its own UI, or an agent's sign-in, each followed by the chat's id or the agent's kind. */
export type TerminalID = `${'shell' | 'agent' | 'signIn'}/${string}`;

export const SCROLLBACK_LINES = 5000;
