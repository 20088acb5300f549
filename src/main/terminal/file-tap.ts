import { createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Tap } from './pty-terminal.ts';

/** Saves a run's traffic as two JSONL files. A failure costs only these files. */
export function fileTap(folder: string, onError: (error: Error) => void): Tap {
  mkdirSync(folder, { recursive: true });
  const name = new Date().toISOString().replaceAll(':', '-');
  const open = (suffix: string) =>
    createWriteStream(join(folder, `${name}${suffix}.jsonl`)).on('error', onError);
  const [stdout, stdin] = [open(''), open('.stdin')];
  return {
    stdout: (bytes) => void stdout.write(bytes),
    stdin: (text) => void stdin.write(text),
    close() {
      stdout.end();
      stdin.end();
    },
  };
}
