import { readFile, stat } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { Repository } from '../repository.ts';

/** Git records no owner, so the lock file's has to do. A tool that locks a worktree names itself in the reason. */
export async function checkUnlocked({ gitFolder, root }: Repository): Promise<void> {
  const path = join(gitFolder, 'locked');
  const info = await stat(path).catch(() => null);
  if (!info) return;
  const reason = (await readFile(path, 'utf8')).trim();
  const owner = info.uid === process.getuid?.() ? userInfo().username : `user ${info.uid}`;
  throw new Error(
    `The worktree was locked by ${owner}${reason ? `: “${reason}”` : ', with no reason given'}. To remove it, first run git worktree unlock on ${root}`,
  );
}
