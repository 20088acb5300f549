import { z } from 'zod';

export const PermissionMode = z.object({ id: z.string(), label: z.string() }).readonly();
export type PermissionMode = z.infer<typeof PermissionMode>;
