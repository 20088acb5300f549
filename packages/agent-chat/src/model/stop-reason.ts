import { z } from 'zod';

export const StopReason = z.enum([
  'endTurn',
  'toolUse',
  'maxTokens',
  'stopSequence',
  'refusal',
  'cancelled',
  'other',
]);
export type StopReason = z.infer<typeof StopReason>;
