import type { Notice, TurnID } from '../../model/index.ts';
import type { EventOf } from '../../session/event-body.ts';
import type { LineListener } from '../../session/line-framer.ts';
import { parseJSON } from '../../session/parse-json.ts';
import type { Output } from './output.ts';

/** Enough of a strange line to tell what it is. */
const MAX_UNKNOWN_CHARACTERS = 16_384;

interface Turns {
  readonly openID: TurnID | null;
  notice(notice: Notice): void;
}

/** Parses each line for `handle`, which returns false or throws if it makes no sense. Such a line is kept as an event. */
export function jsonLineListener(
  output: Output,
  turns: Turns,
  handle: (json: unknown) => boolean,
): LineListener {
  const keep = (text: string, reason: EventOf<'unknownEvent'>['reason']): void =>
    output.emit({ type: 'unknownEvent', raw: text.slice(0, MAX_UNKNOWN_CHARACTERS), reason }, turns.openID);

  return {
    line(text) {
      if (text.trim() === '') return;
      try {
        if (!handle(parseJSON(text))) keep(text, 'unknown');
      } catch {
        keep(text, 'malformed');
      }
    },
    lineTooLong(bytes) {
      const text = `Skipped a line of ${Math.ceil(bytes / 2 ** 20)} MiB from the agent: the limit is 64 MiB.`;
      keep(text, 'tooLong');
      turns.notice({ level: 'warning', text });
    },
  };
}

/** The agent would wait for ever on a request that gets no answer, so it is refused, and the user is told. */
export const declinedNotice = (what: string): Notice => ({
  level: 'warning',
  text: `Declined a request that Parley cannot show (${what}).`,
});
