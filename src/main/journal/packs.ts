import type { DatabaseSync } from 'node:sqlite';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';

/** Large enough to compress well, and small enough that a page is several. */
const PACK_SIZE = 32 * 1024;

/** These are read by SQL, and a page that begins inside a turn needs its first event alone. */
const NEVER_PACKED = /^\{"type":"(turnStarted|userMessage)"/;

/** SQL for the events in a row of `events`, as JSON parted by commas. */
export const EVENTS_JSON =
  "iif(json = '', (SELECT unpack(data) FROM packs WHERE packs.chat = events.chat AND packs.seq = events.seq), json)";

/** Whether these events begin with a message of the main agent, which is where a page may begin. */
export const opensReply = (json: string): boolean =>
  /^\{"type":"messageStarted"[^{}]*"parentToolUseID":null/.test(json);

const compress = (text: string): Uint8Array => new Uint8Array(zstdCompressSync(text));
const decompress = (data: Uint8Array): string => zstdDecompressSync(data).toString();

export function withPacks(connection: DatabaseSync): DatabaseSync {
  connection.function('unpack', (data) => decompress(data as Uint8Array));
  return connection;
}

/** Compresses runs of events. Without this, history and its index would outgrow the files that they came from. */
export function pack(events: readonly EventRow[]): EventRow[] {
  const rows: EventRow[] = [];
  for (const [turnID, own] of Map.groupBy(events, (event) => event.turnID)) {
    let [run, size]: [string[], number] = [[], 0];
    const close = (): void => {
      if (run.length > 0) rows.push({ turnID, json: '', pack: { data: compress(run.join(',')), size } });
      [run, size] = [[], 0];
    };
    for (const event of own) {
      const isPlain = NEVER_PACKED.test(event.json);
      if (isPlain || (size >= PACK_SIZE && opensReply(event.json))) close();
      if (isPlain) rows.push(event);
      else {
        run.push(event.json);
        size += event.json.length;
      }
    }
    close();
  }
  return rows;
}

/** One event or, with `pack`, several. */
export interface EventRow {
  readonly turnID: string | null;
  readonly json: string;
  readonly pack?: { readonly data: Uint8Array; readonly size: number };
}
