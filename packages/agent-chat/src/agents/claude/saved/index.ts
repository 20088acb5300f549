import { z } from 'zod';
import type { SavedTranscripts } from '../../saved-transcripts.ts';
import { fileNameOf, sideFolderOf, SUBAGENT_PREFIX } from './paths.ts';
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

export const savedTranscripts: SavedTranscripts = {
  folder: (env, home) => `${env.CLAUDE_CONFIG_DIR || `${env.HOME || home}/.claude`}/projects`,
  // Some versions keep a subagent's file beside the sessions.
  isTranscript: (name) => name.endsWith('.jsonl') && !name.startsWith(SUBAGENT_PREFIX),
  sessionOfFile: (name) => /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/.exec(name)?.[1] ?? null,
  processNote: {
    path: (pid) => `../sessions/${pid}.json`,
    sessionIn: (json) => Session.pick({ sessionId: true }).safeParse(json).data?.sessionId,
  },
  // Only the name is taken, so that no transcript can have another file read.
  outputPath: (transcriptPath, named) => `${sideFolderOf(transcriptPath)}/tool-results/${fileNameOf(named)}`,
  recognize(json) {
    const row = Session.safeParse(json).data;
    if (row) return { kind: 'session', id: row.isSidechain ? SUBAGENT_PREFIX + row.uuid : row.sessionId };
    return Stream.safeParse(json).success ? { kind: 'stream' } : null;
  },
  sessionReader: (host, sessionID, state) => new SessionReader(host, sessionID, state as ReaderState | null),
  streamReader: (host, environment) => new StreamReader(host, environment),
};
