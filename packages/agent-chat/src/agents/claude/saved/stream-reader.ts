import { z } from 'zod';
import type { AgentStreamEvent, Notice } from '../../../model/index.ts';
import { closingEvents } from '../../../reducer/closing-events.ts';
import { EMPTY_HEAD, reduceHead } from '../../../reducer/head.ts';
import type { SessionEnvironment } from '../../../session/dialogue-session-factory.ts';
import type { TranscriptHost, TranscriptReader, TranscriptSummary } from '../../saved-transcripts.ts';
import { ClaudeProtocol } from '../protocol.ts';
import { PromptContent, userWordsOf } from './user-words.ts';

const Echo = z.object({
  type: z.literal('user'),
  uuid: z.string().optional(),
  parent_tool_use_id: z.null().optional(),
  isSynthetic: z.literal(false).optional(),
  message: z.object({ content: PromptContent }),
});

/** Reads a capture of the CLI's stream-json with the adapter that reads it live. */
export class StreamReader implements TranscriptReader {
  readonly state = null;
  readonly #host: Pick<TranscriptHost, 'emit'>;
  readonly #protocol: ClaudeProtocol;
  readonly #newID: () => string;
  #head = EMPTY_HEAD;
  #at: number;

  constructor(host: Pick<TranscriptHost, 'emit'>, environment: SessionEnvironment) {
    this.#host = host;
    this.#at = environment.now();
    this.#newID = environment.newID;
    this.#protocol = new ClaudeProtocol({
      ...environment,
      write() {},
      emit: (body, turnID) => this.#emit(Object.assign(body, { at: this.#at, turnID })),
    });
  }

  get summary(): TranscriptSummary {
    const { sessionInit, lastTurnID } = this.#head;
    return {
      folder: sessionInit?.cwd || null,
      title: null,
      lastAt: this.#at,
      isConversation: lastTurnID !== null,
      isUnfinished: false,
    };
  }

  line(json: unknown): boolean {
    const echo = Echo.safeParse(json).data;
    const words = echo && userWordsOf(echo.message.content);
    if (words?.type === 'prompt') this.#protocol.turns.promptEchoed(echo?.uuid ?? this.#newID(), words.input);
    else this.#protocol.lines.line(JSON.stringify(json));
    return typeof json === 'object' && json !== null;
  }

  notice(notice: Notice): void {
    this.#protocol.turns.notice(notice);
  }

  pause(): void {
    this.#protocol.tasks.stopAll();
    this.#protocol.schedule.clear();
    for (const event of closingEvents(this.#head, 'stopped', this.#at)) this.#emit(event);
  }

  #emit(event: AgentStreamEvent): void {
    this.#head = reduceHead(this.#head, event);
    this.#host.emit(event);
  }
}
