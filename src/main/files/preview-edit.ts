import { resolve } from 'node:path';
import { type DiffHunk, diffOfChange, type ToolDetail } from '@parley/agent-chat';
import { readText } from './read-text.ts';

const MAX_PREVIEW_MEBIBYTES = 8;

/** What an edit would do to the file as it is now. */
export async function previewEdit(folder: string, detail: ToolDetail | undefined): Promise<DiffHunk[]> {
  if (detail?.type !== 'edit') return [];
  try {
    const text = await readText(resolve(folder, detail.path), MAX_PREVIEW_MEBIBYTES);
    // Agents match and keep a file's line endings; the text in their requests has only LF.
    return diffOfChange(detail.change, text.replaceAll('\r\n', '\n'));
  } catch (error) {
    // Shown without the old text, a write would look as if it destroyed nothing.
    if (detail.change.type === 'write' && (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return diffOfChange(detail.change, null);
  }
}
