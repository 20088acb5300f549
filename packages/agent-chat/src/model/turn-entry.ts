import { z } from 'zod';
import { CompactBoundary } from './compact-boundary.ts';
import { MessageID } from './message-id.ts';
import { Notice } from './notice.ts';
import { SessionResult } from './session-result.ts';

/** One item of a turn, in reading order. */
export const TurnEntry = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('message'), messageID: MessageID }),
    z.object({ type: z.literal('compaction'), boundary: CompactBoundary }),
    z.object({ type: z.literal('notice'), notice: Notice }),
    z.object({ type: z.literal('end'), result: SessionResult, at: z.number() }),
  ])
  .readonly();
export type TurnEntry = z.infer<typeof TurnEntry>;
