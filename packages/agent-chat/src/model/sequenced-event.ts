import { z } from 'zod';
import { AgentStreamEvent } from './agent-stream-event.ts';

/** An event as a chat's log holds it. Sequence numbers start at 1 and have no gaps. */
export const SequencedEvent = z.object({ seq: z.number(), event: AgentStreamEvent }).readonly();
export type SequencedEvent = z.infer<typeof SequencedEvent>;
