import type { ToolOutput } from '../../../model/index.ts';

const WRAPPER =
  /^<persisted-output>\n([^\n]{0,200}?)saved to: ([^\n]+)\n\nPreview[^\n]*\n([^]*?)(?:\n\.\.\.)?\n<\/persisted-output>\s*$/;

/**
 * Reads the note that the CLI gives the model in place of a long output. Any tool can print the same words, so they
 * count only if they name a file among the session's own results. A saved row has no session id here, because an
 * import looks for the file only beside its transcript.
 */
export function persistedOutput(text: string, sessionID: string | undefined): ToolOutput | null {
  const [, reason = '', path = '', preview = ''] = WRAPPER.exec(text) ?? [];
  const parts = path.split('/');
  const isResultFile = parts[0] === '' && parts.at(-2) === 'tool-results' && !parts.includes('..');
  if (!isResultFile || (sessionID !== undefined && parts.at(-3) !== sessionID)) return null;
  const kept = /only the first (\d+)MB/.exec(reason)?.[1];
  return { text: preview, overflow: { type: 'file', path }, ...(kept && { keptMegabytes: Number(kept) }) };
}
