// Plain JavaScript with no imports from npm, because it runs before anything is installed.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

process.chdir(process.argv[2] ?? '.');
const stamp = 'node_modules/.parley-lockfile-hash';
const hash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== hash) {
  // Every native part ships prebuilt, so no package's install script needs to run.
  execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'], { stdio: 'inherit' });
  writeFileSync(stamp, hash);
}
