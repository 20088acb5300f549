import type { Git } from './git.ts';

/** Outside branches and tags, so that a push does not send them and a fetch does not bring them. */
export const refsOf = (chatID: string): string => `refs/parley/${chatID}`;

async function forEachRef(git: Git, chatID: string, format: string): Promise<void> {
  const input = await git(['for-each-ref', `--format=${format}`, `${refsOf(chatID)}/`]);
  if (input) await git(['update-ref', '--stdin'], { input });
}

export const deleteRefs = (git: Git, chatID: string): Promise<void> =>
  forEachRef(git, chatID, 'delete %(refname)');

export const copyRefs = (git: Git, from: string, to: string): Promise<void> =>
  forEachRef(git, from, `update ${refsOf(to)}/%(objectname) %(objectname)`);
