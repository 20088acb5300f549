import type { TurnID } from '../../model/index.ts';
import type { SessionEnvironment } from '../../session/dialogue-session-factory.ts';
import type { EventBody } from '../../session/event-body.ts';

/** Where the parts of an adapter send what they make. */
export interface Output extends SessionEnvironment {
  emit(event: EventBody, turnID: TurnID | null): void;
  /** Writes one line to the agent's stdin. */
  write(message: object): void;
}
