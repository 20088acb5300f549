import { z } from 'zod';

export const TurnActivity = z.enum(['waiting', 'thinking', 'writing', 'usingTools', 'compacting']);
export type TurnActivity = z.infer<typeof TurnActivity>;
