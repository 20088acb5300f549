import { z } from 'zod';

export const PermissionMode = z.object({ id: z.string(), label: z.string() }).readonly();
export type PermissionMode = z.infer<typeof PermissionMode>;

/** Every agent that has a mode for planning without changes gives it this id. */
export const PLAN_MODE = 'plan';
