import { toAssistantError } from '@parley/agent-chat';
import { GitBranch } from 'lucide-react';
import { type ReactNode, useState, useActionState } from 'react';
import { useChat } from '../chat/context.ts';
import { request } from '../ipc/bridge.ts';
import { useAnswer } from '../ipc/use-answer.ts';
import { Button } from '../ui/button.tsx';
import dialog from '../ui/dialog.module.css';
import { Dialog } from '../ui/dialog.tsx';
import { selectShownChat, useWorkspace } from '../workspace/store.ts';
import styles from './changes.module.css';

/** For a blank chat in a repository. */
export function WorktreeOffer(): ReactNode {
  const { id: chatID } = useChat();
  const worktree = useWorkspace((workspace) => selectShownChat(workspace)?.worktree);
  const { value: files } = useAnswer('worktreeOffer', { chatID });
  const [branch, setBranch] = useState<string | null>(null);
  const [error, add, isAdding] = useActionState(
    (_: string | null, form: FormData) =>
      request('addWorktree', {
        chatID,
        branch: branch ?? '',
        copied: form.getAll('copied') as string[],
      }).then(
        () => null,
        (cause: unknown) => toAssistantError(cause).message,
      ),
    null,
  );

  if (worktree)
    return (
      <p className={styles.offer}>
        <GitBranch /> In a worktree of its own, on {worktree.branch}
      </p>
    );
  if (!files) return <p className={styles.offer} />;
  return (
    <>
      <button
        type="button"
        className={styles.offer}
        onClick={() => setBranch(`parley/${crypto.randomUUID().slice(0, 6)}`)}
      >
        <GitBranch /> Start in a new worktree…
      </button>
      {branch !== null && (
        <Dialog title="New worktree" onClose={() => setBranch(null)}>
          <form action={add}>
            <div className={`${dialog.text} ${styles.form}`}>
              <p>
                The agent gets its own copy of the last commit, on a new branch. Uncommitted changes stay
                where they are.
              </p>
              <input
                data-autofocus
                aria-label="Branch"
                spellCheck={false}
                value={branch}
                onFocus={({ target }) => target.select()}
                onChange={({ target }) => setBranch(target.value)}
              />
              {files.length > 0 && (
                <fieldset>
                  <legend>Ignored files to copy in</legend>
                  {files.map(({ path, isChosen }) => (
                    <label key={path}>
                      <input type="checkbox" name="copied" value={path} defaultChecked={isChosen} /> {path}
                    </label>
                  ))}
                </fieldset>
              )}
              {error && <p role="alert">{error}</p>}
            </div>
            <div className={dialog.actions}>
              <Button onClick={() => setBranch(null)}>Cancel</Button>
              <Button isPrimary type="submit" disabled={isAdding || branch.trim() === ''}>
                Create
              </Button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
