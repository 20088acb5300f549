import type { AssistantError } from '../model/index.ts';

/** Carries an `AssistantError` through a rejected promise. */
export class AgentError extends Error {
  readonly reason: AssistantError;

  constructor(reason: AssistantError) {
    super(reason.message);
    this.reason = reason;
  }
}

export function toAssistantError(thrown: unknown): AssistantError {
  if (thrown instanceof AgentError) return thrown.reason;
  return { kind: 'other', message: thrown instanceof Error ? thrown.message : String(thrown) };
}
