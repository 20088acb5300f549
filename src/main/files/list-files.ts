import type { Environment } from '../agents/environment.ts';
import { gitIn } from '../git/git.ts';
import { mayBeInRepository } from '../git/repository.ts';

/** Outside a repository there is no ignore file to keep a walk of, say, a home folder short. */
const MAX_WALKED_FILES = 200_000;

/** A project's files as relative paths, each ended by a zero byte. */
export async function listFiles(folder: string, env: Environment): Promise<string> {
  const args = ['ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate', '-z'];
  const listed = mayBeInRepository(folder) && (await gitIn(folder, env)(args).catch(() => ''));
  if (listed) return listed;

  const { fdir } = await import('fdir');
  const walk = new fdir()
    .withRelativePaths()
    .withMaxFiles(MAX_WALKED_FILES)
    .exclude((name) => name.startsWith('.') || name === 'node_modules');
  return (await walk.crawl(folder).withPromise()).join('\0');
}
