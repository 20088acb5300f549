import { z } from 'zod';
import type { JSONValue, PlanEntry } from '../../../model/index.ts';
import type { EventBody } from '../../../session/event-body.ts';

const Status = z
  .enum(['pending', 'in_progress', 'completed'])
  .transform((status): PlanEntry['status'] => (status === 'in_progress' ? 'inProgress' : status));

const Todos = z.object({ todos: z.array(z.object({ content: z.string(), status: Status })) });
const Created = z.object({ task: z.object({ id: z.string(), subject: z.string() }) });
const Listed = z.object({
  tasks: z.array(z.object({ id: z.string(), subject: z.string(), status: Status })),
});
const Moved = z.object({ worktreePath: z.string(), restoredCwd: z.string() }).partial();
const Update = z.object({
  taskId: z.string(),
  subject: z.string().optional(),
  status: Status.or(z.literal('deleted')).optional(),
});

/** What a successful call changes in the chat's head, if anything. */
export function consequenceOf(name: string, input: JSONValue, result: unknown): EventBody | undefined {
  switch (name) {
    case 'TodoWrite': {
      const entries = Todos.safeParse(input).data?.todos.map(({ content, status }, index) => ({
        id: String(index),
        text: content,
        status,
      }));
      return entries && { type: 'plan', entries };
    }
    case 'TaskList': {
      const entries = Listed.safeParse(result).data?.tasks.map(({ id, subject, status }) => ({
        id,
        text: subject,
        status,
      }));
      return entries && { type: 'plan', entries };
    }
    case 'TaskCreate': {
      const task = Created.safeParse(result).data?.task;
      return task && { type: 'planEntryChanged', id: task.id, text: task.subject, status: 'pending' };
    }
    case 'TaskUpdate': {
      const update = Update.safeParse(input).data;
      return (
        update && {
          type: 'planEntryChanged',
          id: update.taskId,
          text: update.subject ?? null,
          status: update.status ?? null,
        }
      );
    }
    case 'EnterWorktree':
    case 'ExitWorktree': {
      const { restoredCwd, worktreePath } = Moved.safeParse(result).data ?? {};
      const path = name === 'ExitWorktree' ? restoredCwd : worktreePath;
      return path ? { type: 'folderChanged', path } : undefined;
    }
    default:
      return undefined;
  }
}
