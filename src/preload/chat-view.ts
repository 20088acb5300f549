import { AgentInput, TurnID } from '@parley/agent-chat';
import { z } from 'zod';

const CommentDraft = z.object({
  file: z.string(),
  line: z.object({ sign: z.string(), number: z.number().nullable(), text: z.string() }),
  text: z.string(),
});
export type CommentDraft = z.infer<typeof CommentDraft>;

/** What the window remembers of a chat. Each field is saved on its own. */
export const ChatView = z
  .object({
    inputDraft: z.string(),
    attachments: z.array(AgentInput).readonly(),
    /** The row at the top of the window. Null means that the view follows the end. */
    position: z.object({ turnID: TurnID, rowKey: z.string(), offset: z.number() }).nullable(),
    /** Cards that the user has opened or closed, by key. */
    expanded: z.record(z.string(), z.boolean()),
    /** What has been typed or ticked in a pending request, by the input's position. */
    requestDraft: z.object({ id: z.string(), inputs: z.array(z.string().or(z.boolean())) }).nullable(),
    commitMessage: z.string(),
    /** The files that are ticked for a commit. Null until the user has begun one. */
    commitTicks: z.array(z.string()).readonly().nullable(),
    /** Comments that are still being typed. Each keeps its line's text, since the file may change meanwhile. */
    commentDrafts: z.array(CommentDraft).readonly(),
    isCostAlertDismissed: z.boolean(),
    /** The failed MCP servers that the user has already been told of. */
    dismissedServers: z.string(),
  })
  .partial();
export type ChatView = z.infer<typeof ChatView>;
