import { readFileSync } from 'node:fs';
import type { Parley } from './parley.ts';

/** Kills the app with SIGKILL the moment that the transcript has been read, and returns what it showed. */
export async function killAndRead(parley: Parley, notePath: string): Promise<string> {
  await parley.app
    .evaluate(async ({ BrowserWindow }, path) => {
      const shown: unknown = await BrowserWindow.getAllWindows()[0]?.webContents.executeJavaScript(
        'document.querySelector("[role=log]").textContent',
      );
      process.getBuiltinModule('fs').writeFileSync(path, String(shown));
      process.kill(process.pid, 'SIGKILL');
    }, notePath)
    .catch(() => {}); // The app dies before it can answer.
  await parley.exited();
  return readFileSync(notePath, 'utf8');
}
