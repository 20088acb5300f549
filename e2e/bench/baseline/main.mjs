// The least that an Electron chat can be: it reads the model's stream, and sends the window a batch every 33 ms.
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { app, BrowserWindow, ipcMain } from 'electron';

const BATCH_INTERVAL_MS = 33;

ipcMain.on('send', ({ sender }) => void stream(sender));

async function stream(page) {
  const body = JSON.stringify({
    model: 'scripted',
    tools: [{ name: 'none' }],
    messages: [{ role: 'user', content: 'Go' }],
  });
  const response = await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, { method: 'POST', body });
  let batch = '';
  const flush = (isDone) => {
    if (batch || isDone) page.send('text', batch, isDone);
    batch = '';
  };
  const timer = setInterval(flush, BATCH_INTERVAL_MS, false);
  for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
    if (line.startsWith('data: ')) batch += JSON.parse(line.slice(6)).delta?.text ?? '';
  }
  clearInterval(timer);
  flush(true);
}

void app.whenReady().then(() => {
  const webPreferences = { preload: join(import.meta.dirname, 'preload.cjs'), spellcheck: false };
  return new BrowserWindow({
    width: 1280,
    height: 800,
    useContentSize: true,
    autoHideMenuBar: true,
    webPreferences,
  }).loadFile(app.commandLine.getSwitchValue('page'));
});
