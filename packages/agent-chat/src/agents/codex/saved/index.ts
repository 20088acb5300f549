import type { SavedTranscripts } from '../../saved-transcripts.ts';

export const savedTranscripts: SavedTranscripts = {
  folder: (env, home) => env.CODEX_HOME || `${env.HOME || home}/.codex`,
  // The first versions had no folder for each day.
  subfolders: ['sessions/*/*/*', 'sessions', 'archived_sessions'],
  // Codex compresses a rollout that has not changed for a week.
  isTranscript: (name) => /^rollout-.*\.json(l|l\.zst)?$/.test(name),
  loadReaders: async () => (await import('./readers.ts')).readers,
};
