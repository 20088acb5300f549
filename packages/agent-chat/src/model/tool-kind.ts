import { z } from 'zod';

export const ToolKind = z.enum(['read', 'edit', 'execute', 'search', 'fetch', 'think', 'subagent', 'other']);
export type ToolKind = z.infer<typeof ToolKind>;
