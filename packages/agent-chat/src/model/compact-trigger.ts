import { z } from 'zod';

export const CompactTrigger = z.enum(['manual', 'auto']);
export type CompactTrigger = z.infer<typeof CompactTrigger>;
