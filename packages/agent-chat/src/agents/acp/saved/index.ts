import type { SavedTranscripts } from '../../saved-transcripts.ts';

export const geminiTranscripts: SavedTranscripts = {
  folder: (env, home) => `${env.GEMINI_CLI_HOME || env.HOME || home}/.gemini/tmp`,
  subfolders: ['*/chats'],
  // Older versions keep a session as one JSON object.
  isTranscript: (name) => /^session-.*\.jsonl?$/.test(name),
  loadReaders: async () => (await import('./gemini-reader.ts')).readers,
};

export const openCodeTranscripts: SavedTranscripts = {
  folder: (env, home) => `${env.XDG_DATA_HOME || `${env.HOME || home}/.local/share`}/opencode`,
  subfolders: ['.'],
  isTranscript: (name) => /^opencode(-[\w.-]+)?\.db$/.test(name),
  // The lines have the shape of what `opencode export` prints.
  database: {
    tables: ['session', 'message', 'part'],
    sessions: `
      SELECT id, time_updated AS changedAt, concat_ws('/', time_updated, title, (
        SELECT time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1)) AS stamp
      FROM session WHERE parent_id IS NULL`,
    lines: [
      `SELECT json_object('info', json_object('id', id, 'directory', directory, 'title', title,
         'time', json_object('created', time_created, 'archived', time_archived))) AS json
       FROM session WHERE id = ?1`,
      `SELECT json_object('info', json_set(json_remove(data, '$.summary.diffs'), '$.id', id), 'parts', (
         SELECT json_group_array(json_set(data, '$.id', id) ORDER BY id) FROM part WHERE message_id = message.id AND json_valid(data))) AS json
       FROM message WHERE session_id = ?1 AND json_valid(data) ORDER BY time_created, id`,
    ],
  },
  loadReaders: async () => (await import('./opencode-reader.ts')).readers,
};
