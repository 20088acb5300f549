import { z } from 'zod';

export const TurnID = z.string().brand<'TurnID'>();
export type TurnID = z.infer<typeof TurnID>;
