import { z } from 'zod';
import type { TranscriptReaders } from '../../saved-transcripts.ts';
import { endOfTurn, linesBeforeCompaction, rowBefore } from './fork-point.ts';
import { SUBAGENT_PREFIX } from './paths.ts';
import { SessionReader } from './session-reader.ts';
import type { ReaderState } from './state.ts';
import { StreamReader } from './stream-reader.ts';

const Session = z.object({
  sessionId: z.string(),
  parentUuid: z.string().nullable(),
  uuid: z.string(),
  isSidechain: z.boolean().optional(),
});
const Stream = z.object({
  type: z.enum(['system', 'assistant', 'user', 'result', 'stream_event']),
  session_id: z.string(),
});

export const readers: TranscriptReaders = {
  recognize(json) {
    const row = Session.safeParse(json).data;
    if (row) return { kind: 'session', id: row.isSidechain ? SUBAGENT_PREFIX + row.uuid : row.sessionId };
    return Stream.safeParse(json).success ? { kind: 'stream' } : null;
  },
  sessionReader: (host, sessionID, state) => new SessionReader(host, sessionID, state as ReaderState | null),
  streamReader: (host, environment) => new StreamReader(host, environment),
  forkPoints: { endOfTurn, rowBefore, linesBeforeCompaction },
};
