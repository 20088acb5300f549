import { z } from 'zod';

export const ToolCallID = z.string().brand<'ToolCallID'>();
export type ToolCallID = z.infer<typeof ToolCallID>;
