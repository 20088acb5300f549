// What a scripted model can do in one reply.

import { setTimeout as sleep } from 'node:timers/promises';

export interface Pace {
  readonly characters: number;
  readonly intervalMs: number;
  /** Hears how much has been sent, as each piece goes. */
  readonly onSent?: (length: number) => void;
}

export type Step =
  | { readonly type: 'text' | 'thinking'; readonly text: string; readonly pace?: Pace | undefined }
  | { readonly type: 'tool'; readonly name: string; readonly input: object; readonly pace?: Pace | undefined }
  | { readonly type: 'block'; readonly block: { readonly type: string } & Record<string, unknown> }
  | { readonly type: 'cite'; readonly title: string; readonly url: string }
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
/** Cites a source for the text so far, and ends its block, as the API does. */
export const cite = (title: string, url: string): Step => ({ type: 'cite', title, url });
export const searchResults = (...results: { title: string; url: string }[]): Step[] => [
  { type: 'block', block: { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} } },
  {
    type: 'block',
    block: {
      type: 'web_search_tool_result',
      tool_use_id: 'srvtoolu_1',
      content: results.map((result) => ({ type: 'web_search_result', ...result })),
    },
  },
];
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
