import { z } from 'zod';
import { AgentError, toAssistantError } from '../../session/agent-error.ts';
import { ParsedJSON } from '../common/lenient.ts';
import type { Output } from '../common/output.ts';
import { RepliesAwaited } from '../common/replies-awaited.ts';
import { PROFILE } from './profile.ts';
import { configurationError, isAboutSettings } from './vocabulary.ts';
import { type CallMethod, type CallParams, type CallResult, CALLS } from './wire/calls.ts';
import { RequestID } from './wire/incoming.ts';

/** Codex numbers its own requests too, so only `method` tells one from a response. */
export const Envelope = z.object({
  id: RequestID.optional(),
  method: z.string().optional(),
  result: ParsedJSON.optional(),
  error: z.object({ message: z.string() }).optional(),
});

/** Codex's JSON-RPC, which has no `jsonrpc` field. */
export class Channel {
  readonly replies = new RepliesAwaited();
  readonly #output: Output;

  constructor(output: Output) {
    this.#output = output;
  }

  async call<Method extends CallMethod>(
    method: Method,
    params: CallParams<Method>,
  ): Promise<CallResult<Method>> {
    const answer = await this.replies
      .request((id) => this.#output.write({ id, method, params }))
      .catch((error: unknown) => {
        const { kind, message } = toAssistantError(error);
        const isMistake = kind === 'refused' && (method === 'config/read' || isAboutSettings(message));
        throw isMistake ? new AgentError(configurationError(message)) : error;
      });
    const result = CALLS[method].result.safeParse(answer);
    if (result.success) return result.data as CallResult<Method>;
    throw new AgentError({
      kind: 'other',
      message: `${PROFILE.name}’s answer to ${method} was not understood.`,
      detail: z.prettifyError(result.error),
    });
  }
}
