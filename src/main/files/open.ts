import { stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { shell } from 'electron';
import { isWebLink } from '../../preload/links.ts';
import type { Settings } from '../../preload/settings.ts';

export async function openLink(url: string): Promise<void> {
  if (!isWebLink(url)) throw new Error('Only http, https and mailto links open.');
  await shell.openExternal(url);
}

/** Never `shell.openPath`, which would run a script or an app. */
export async function openFile(path: string, line: number | null, editor: Settings['editor']): Promise<void> {
  const info = await stat(path).catch(() => Promise.reject(new Error(`${path} does not exist.`)));
  if (editor === 'none' || info.isDirectory()) shell.showItemInFolder(path);
  else await shell.openExternal(`${editor}://file${pathToFileURL(path).pathname}${line ? `:${line}` : ''}`);
}
