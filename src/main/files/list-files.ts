import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Environment } from '../agents/environment.ts';

/** Outside a repository there is no ignore file to keep a walk of, say, a home folder short. */
const MAX_WALKED_FILES = 200_000;

/** A project's files as relative paths, each ended by a zero byte. */
export async function listFiles(folder: string, env: Environment): Promise<string> {
  const args = [
    '-c',
    'core.fsmonitor=false',
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
    '--deduplicate',
    '-z',
  ];
  const listed = await promisify(execFile)('git', args, { cwd: folder, env, maxBuffer: Infinity }).catch(
    () => null,
  );
  if (listed?.stdout) return listed.stdout;

  const { fdir } = await import('fdir');
  const walk = new fdir()
    .withRelativePaths()
    .withMaxFiles(MAX_WALKED_FILES)
    .exclude((name) => name.startsWith('.') || name === 'node_modules');
  return (await walk.crawl(folder).withPromise()).join('\0');
}
