import { z } from 'zod';
import { ClaudeProtocol } from '../agents/claude/protocol.ts';
import { type AgentStreamEvent, ApprovalID } from '../model/index.ts';
import { LineFramer } from '../session/line-framer.ts';
import { utf8 } from './fake-terminal.ts';

/** Both directions of a run of the CLI, as JSON lines. */
export interface Recording {
  readonly stdout: string;
  readonly stdin: string;
}

const Prompt = z.object({ uuid: z.string(), message: z.object({ content: z.string() }) });
const Answer = z.object({
  response: z.object({
    request_id: ApprovalID,
    response: z.object({ behavior: z.string(), message: z.string().default('') }),
  }),
});

/**
 * Feeds a recording's output to the adapter, and does what its host did: each prompt is sent where the
 * CLI acknowledges it, and each request is answered as it was. `cut` may chunk or alter the bytes.
 */
export function replayClaude(
  { stdout, stdin }: Recording,
  cut = (text: string): Uint8Array[] => [utf8(text)],
): AgentStreamEvent[] {
  const sent = stdin
    .split('\n')
    .filter(Boolean)
    .map((line): unknown => JSON.parse(line));
  const prompts = new Set(sent.flatMap((line) => Prompt.safeParse(line).data ?? []));
  const answers = sent.flatMap((line) => Answer.safeParse(line).data?.response ?? []);

  const events: AgentStreamEvent[] = [];
  let ids = 0;
  const protocol = new ClaudeProtocol({
    now: () => 0,
    sleep: async () => {},
    newID: () => `id-${++ids}`,
    emit: (body, turnID) => events.push({ ...body, at: 0, turnID }),
    write: () => {},
  });

  const framer = new LineFramer({
    lineTooLong: (bytes) => protocol.lines.lineTooLong(bytes),
    line(text) {
      for (const prompt of prompts) {
        if (!text.includes(`"command_uuid":"${prompt.uuid}","state":"queued"`)) continue;
        prompts.delete(prompt);
        protocol.turns.promptSent(prompt.uuid, [{ type: 'text', text: prompt.message.content }]);
      }
      protocol.lines.line(text);
      for (const { request_id, response } of answers) {
        protocol.approvals.decide(
          request_id,
          response.behavior === 'allow' ? { type: 'allow' } : { type: 'deny', reason: response.message },
        );
      }
    },
  });
  for (const chunk of cut(stdout)) framer.push(chunk);
  framer.endLine();
  return events;
}
