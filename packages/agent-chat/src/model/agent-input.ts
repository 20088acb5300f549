import { z } from 'zod';

/** The SHA-256 of an attachment's content, in hex. */
export const AttachmentID = z.string().regex(/^[\da-f]{64}$/);

/** Says that a host keeps a part's content. Such a part may travel with empty `data`, or only the start of its `text`. */
const Stored = z
  .object({ id: AttachmentID, bytes: z.int().nonnegative(), characters: z.int().optional() })
  .readonly();

/** What a text stands for, when the user did not type it. The agent gets the text alone. */
export const PromptCard = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('path'), path: z.string(), isFolder: z.boolean() }),
    z.object({ type: z.literal('command'), command: z.string() }),
    z.object({ type: z.literal('comment'), place: z.string() }),
  ])
  .readonly();
export type PromptCard = z.infer<typeof PromptCard>;

export const TextInput = z.object({
  type: z.literal('text'),
  text: z.string(),
  card: PromptCard.optional(),
  stored: Stored.optional(),
});
export type TextInput = Readonly<z.infer<typeof TextInput>>;

export const AttachmentInput = z.object({
  type: z.literal('attachment'),
  data: z.base64(),
  mimeType: z.string(),
  name: z.string(),
  /** Where the file was when it was attached. The agent is told, and Parley never reads it. */
  path: z.string().optional(),
  /** An agent that cannot read it gets the prompt without it. */
  isOptional: z.boolean().optional(),
  stored: Stored.optional(),
});
export type AttachmentInput = Readonly<z.infer<typeof AttachmentInput>>;

/** One part of a prompt. An attachment's `data` is base64. */
export const AgentInput = z.discriminatedUnion('type', [TextInput, AttachmentInput]).readonly();
export type AgentInput = z.infer<typeof AgentInput>;
