export const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The folder beside a transcript that holds its subagents and long outputs. */
export const sideFolderOf = (transcriptPath: string): string =>
  fileNameOf(transcriptPath).replace(/\.jsonl$/i, '');

export const SUBAGENT_PREFIX = 'agent-';
