// What a scripted model can do in one reply.

import { setTimeout as sleep } from 'node:timers/promises';

export interface Pace {
  readonly characters: number;
  readonly intervalMs: number;
}

export type Step =
  | { readonly type: 'text' | 'thinking'; readonly text: string; readonly pace?: Pace | undefined }
  | { readonly type: 'tool'; readonly name: string; readonly input: object; readonly pace?: Pace | undefined }
  | { readonly type: 'wait'; readonly until: () => Promise<unknown> }
  | { readonly type: 'fail'; readonly status: number; readonly message: string }
  | { readonly type: 'spend'; readonly outputTokens: number }
  | { readonly type: 'hangUp' | 'runOutOfTokens' };

export type Reply = Iterable<Step> | AsyncIterable<Step>;

/** Neighbouring calls add to one block. */
export const say = (text: string, pace?: Pace): Step => ({ type: 'text', text, pace });
export const think = (text: string, pace?: Pace): Step => ({ type: 'thinking', text, pace });
export const callTool = (name: string, input: object, pace?: Pace): Step => ({
  type: 'tool',
  name,
  input,
  pace,
});
export const run = (command: string, more: object = {}): Step =>
  callTool('Bash', { command, description: 'Run a command', ...more });
export const fail = (status: number, message = 'Scripted failure'): Step => ({
  type: 'fail',
  status,
  message,
});
export const spend = (outputTokens: number): Step => ({ type: 'spend', outputTokens });
export const pause = (ms: number): Step => ({ type: 'wait', until: () => sleep(ms) });
export const hangUp: Step = { type: 'hangUp' };
export const runOutOfTokens: Step = { type: 'runOutOfTokens' };

/** A step that holds the reply until the test opens it. */
export function gate(): Step & { open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { type: 'wait', until: () => opened, open };
}
