import { z } from 'zod';
import type { SavedTranscripts } from '../../saved-transcripts.ts';
import { fileNameOf, sideFolderOf, SUBAGENT_PREFIX } from './paths.ts';

export const savedTranscripts: SavedTranscripts = {
  folder: (env, home) => `${env.CLAUDE_CONFIG_DIR || `${env.HOME || home}/.claude`}/projects`,
  subfolders: ['*'],
  // Some versions keep a subagent's file beside the sessions.
  isTranscript: (name) => name.endsWith('.jsonl') && !name.startsWith(SUBAGENT_PREFIX),
  revision: 1,
  ownSessions: {
    sessionOfFile: (name) => /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/.exec(name)?.[1] ?? null,
    processNote: {
      path: (pid) => `../sessions/${pid}.json`,
      sessionIn: (json) => z.object({ sessionId: z.string() }).safeParse(json).data?.sessionId,
    },
  },
  // Only the name is taken, so that no transcript can have another file read.
  outputPath: (transcriptPath, named) => `${sideFolderOf(transcriptPath)}/tool-results/${fileNameOf(named)}`,
  loadReaders: async () => (await import('./readers.ts')).readers,
};
