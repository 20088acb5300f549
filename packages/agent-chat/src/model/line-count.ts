import { z } from 'zod';

/** When it is not exact, there are more. */
export const LineCount = z.object({ count: z.number(), isExact: z.boolean() }).readonly();
export type LineCount = z.infer<typeof LineCount>;
