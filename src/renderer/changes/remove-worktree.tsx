import type { SessionID } from '@parley/agent-chat';
import type { ReactNode } from 'react';
import type { UnsavedHistory, UnsavedWork } from '../../preload/worktrees.ts';
import { request } from '../ipc/bridge.ts';
import { askToConfirm } from '../ui/confirm.tsx';
import { countOf, nameSome } from '../ui/format.ts';
import { showToast } from '../ui/toasts.tsx';
import styles from './remove-worktree.module.css';

const MAX_LISTED_FILES = 200;

export async function removeWorktree(chatID: SessionID): Promise<void> {
  let agreedTo: string | null = null;
  for (let work: UnsavedWork | null; (work = await request('removeWorktree', { chatID, agreedTo }));) {
    const text = <Consequences work={work} hasChanged={agreedTo !== null} />;
    const action = losesAnything(work) ? 'Remove it anyway' : 'Remove it';
    if (!(await askToConfirm({ title: 'This worktree has unmerged work', text, action }))) return;
    agreedTo = work.fingerprint;
  }
  showToast({ text: 'The worktree was removed.' });
}

const losesAnything = ({ uncommitted, ignored, histories }: UnsavedWork): boolean =>
  uncommitted.length + ignored.length + histories.length > 0;

function Consequences({ work, hasChanged }: { work: UnsavedWork; hasChanged: boolean }): ReactNode {
  const { uncommitted, ignored, histories, keptBranch } = work;
  return (
    <div className={styles.consequences}>
      {hasChanged && (
        <p role="alert">The worktree has changed since you were asked, so it was not removed.</p>
      )}
      {losesAnything(work) ? (
        <>
          <p>These exist nowhere else, and would be lost:</p>
          {histories.map((history) => (
            <Group
              key={history.path}
              title={history.path ? `In the repository ${history.path}` : 'In this worktree'}
            >
              {lossesOf(history).map((loss) => (
                <li key={loss}>{loss}</li>
              ))}
            </Group>
          ))}
          <Files title="Uncommitted changes" paths={uncommitted} />
          <Files title="Ignored files" paths={ignored} />
        </>
      ) : (
        <p>Nothing would be lost.</p>
      )}
      {keptBranch && (
        <p>
          The branch <code>{keptBranch.name}</code> is kept, with {countOf(keptBranch.commitCount, 'commit')}{' '}
          that no other branch has.
        </p>
      )}
    </div>
  );
}

function lossesOf({ path, commitCount, branches, stashCount, operation }: UnsavedHistory): string[] {
  const commits = path
    ? countOf(commitCount, 'unpushed commit')
    : `${countOf(commitCount, 'commit')} on no branch`;
  return [
    commitCount > 0 && commits + (branches.length > 0 ? ` on ${nameSome(branches)}` : ''),
    stashCount > 0 && countOf(stashCount, 'stash', 'stashes'),
    operation !== null && `An unfinished git ${operation}`,
  ].filter((loss) => loss !== false);
}

function Files({ title, paths }: { title: string; paths: readonly string[] }): ReactNode {
  if (paths.length === 0) return null;
  return (
    <Group title={title}>
      {paths.slice(0, MAX_LISTED_FILES).map((path) => (
        <li key={path}>
          <code>{path}</code>
        </li>
      ))}
      {paths.length > MAX_LISTED_FILES && (
        <li>and {(paths.length - MAX_LISTED_FILES).toLocaleString('en')} more</li>
      )}
    </Group>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <h3>{title}</h3>
      <ul aria-label={title}>{children}</ul>
    </div>
  );
}
