import { z } from 'zod';

const Block = z.looseObject({ type: z.string(), text: z.string().optional() });
const Body = z.looseObject({
  model: z.string(),
  tools: z.array(z.looseObject({ name: z.string() })).default([]),
  messages: z.array(
    z.object({
      role: z.string(),
      content: z
        .array(Block)
        .or(z.string().transform((text): z.infer<typeof Block>[] => [{ type: 'text', text }])),
    }),
  ),
});

/** One call from the CLI to the model. */
export class ModelRequest {
  readonly body: z.infer<typeof Body>;

  constructor(body: unknown) {
    this.body = Body.parse(body);
  }

  /** Titles, summaries and the like, which the CLI asks for without offering tools. */
  get isHousekeeping(): boolean {
    return this.body.tools.length === 0;
  }

  /** Only Codex says so. */
  get isFromSubagent(): boolean {
    return this.body.isSubagent === true;
  }

  /** Every text block on the user's side, less the CLI's reminders. */
  get userTexts(): string[] {
    return this.body.messages.flatMap(userTexts);
  }

  get prompt(): string {
    return this.userTexts.at(-1) ?? '';
  }

  /** How many replies the model has already given to `prompt`. */
  get step(): number {
    const { messages } = this.body;
    const promptAt = messages.findLastIndex((message) => userTexts(message).length > 0);
    return messages.slice(promptAt).filter(({ role }) => role === 'assistant').length;
  }

  includes(text: string): boolean {
    return JSON.stringify(this.body.messages).includes(JSON.stringify(text).slice(1, -1));
  }
}

function userTexts({ role, content }: z.infer<typeof Body>['messages'][number]): string[] {
  if (role !== 'user') return [];
  return content.flatMap(({ text }) =>
    text === undefined || /^\s*<(system-reminder|environment_context|session_context)>/.test(text)
      ? []
      : text,
  );
}
