import type { SessionID } from '@parley/agent-chat';
import { request } from '../ipc/bridge.ts';
import { askToConfirm } from '../ui/confirm.tsx';
import { countOf, nameSome } from '../ui/format.ts';
import { showToast } from '../ui/toasts.tsx';

export async function removeWorktree(chatID: SessionID): Promise<void> {
  const unsaved = await request('removeWorktree', { chatID, mayLoseWork: false });
  if (unsaved) {
    const { files, commitCount, branch } = unsaved;
    const text = [
      files.length > 0 && `Uncommitted or ignored files would be lost: ${nameSome(files)}.`,
      commitCount > 0 &&
        `It has ${countOf(commitCount, 'commit')} that no other branch has. ${branch ? `The branch ${branch} is kept.` : 'No branch would keep them.'}`,
    ]
      .filter(Boolean)
      .join(' ');
    if (!(await askToConfirm({ title: 'This worktree has unmerged work', text, action: 'Remove it anyway' })))
      return;
    await request('removeWorktree', { chatID, mayLoseWork: true });
  }
  showToast({ text: 'The worktree was removed.' });
}
