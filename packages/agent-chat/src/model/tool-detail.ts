import { z } from 'zod';
import { FileChange } from './file-change.ts';
import { Question } from './question.ts';

/** A tool's input in terms that every agent shares. Views read this, never the raw input. */
export const ToolDetail = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('read'), path: z.string() }),
    z.object({ type: z.literal('edit'), path: z.string(), change: FileChange }),
    z.object({ type: z.literal('command'), command: z.string(), leavesSandbox: z.boolean() }),
    z.object({
      type: z.literal('search'),
      scope: z.enum(['fileNames', 'fileContents', 'web']),
      query: z.string(),
      path: z.string().nullable(),
    }),
    z.object({ type: z.literal('fetch'), url: z.string(), prompt: z.string() }),
    z.object({ type: z.literal('skill'), name: z.string(), argument: z.string() }),
    z.object({ type: z.literal('mcp'), server: z.string(), tool: z.string() }),
    z.object({ type: z.literal('subagent'), description: z.string(), prompt: z.string() }),
    z.object({ type: z.literal('questions'), questions: z.array(Question).readonly() }),
    z.object({ type: z.literal('proposal'), markdown: z.string() }),
    z.object({ type: z.literal('plan') }),
    z.object({ type: z.literal('generic') }),
  ])
  .readonly();
export type ToolDetail = z.infer<typeof ToolDetail>;
