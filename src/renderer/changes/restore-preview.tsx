import { Hourglass, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CustomContainerComponentProps, Virtualizer } from 'virtua';
import type { RestoreFile } from '../../preload/restore.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { revealInvisible } from '../code/invisible.ts';
import { tell } from '../ipc/tell.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { countOf, nameSome, relativeTo } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import styles from './restore.module.css';
import type { Restoring } from './use-restore.ts';

const EFFECTS = { bringBack: 'Bring back', revert: 'Revert', delete: 'Delete', permissions: 'Permissions' };
const ROW_HEIGHT = 24;
const MAX_ROWS = 8.5;
const MAX_UNRESTORABLE = 200;

const nameOf = (folder: string, { path, isFolder }: Pick<RestoreFile, 'path' | 'isFolder'>): string =>
  `${revealInvisible(path === folder ? '.' : relativeTo(folder, path))}${isFolder ? '/' : ''}`;

export function RestorePreviewView({
  chat,
  restoring,
  stopsOwnAgent = false,
}: {
  chat: OpenChat;
  restoring: Restoring;
  stopsOwnAgent?: boolean;
}): ReactNode {
  const { preview, working, isOnlyOwnWorking } = restoring;
  if (!preview) return null;
  const { unrestorable, unwatched, isIncomplete, hasHeadMoved } = preview;
  const folders = unwatched.map((path) => nameOf(chat.folder, { path, isFolder: true }));

  return (
    <div className={styles.preview}>
      <FileList folder={chat.folder} files={preview.files} restoring={restoring} />
      {(unrestorable.length > 0 || isIncomplete) && (
        <Banner icon={TriangleAlert} tone="warning">
          {isIncomplete && (
            <p>This turn began without a checkpoint, so some of its changes may be missing here.</p>
          )}
          {unrestorable.length > 0 && (
            <>
              <p>These cannot be restored:</p>
              <ul className={styles.unrestorable} aria-label="Cannot be restored" tabIndex={0}>
                {unrestorable.slice(0, MAX_UNRESTORABLE).map((file) => (
                  <li key={file.path}>
                    <span className={layout.truncated}>{nameOf(chat.folder, file)}</span>{' '}
                    <small className={layout.truncated}>{revealInvisible(file.reason)}</small>
                  </li>
                ))}
                {unrestorable.length > MAX_UNRESTORABLE && (
                  <li>and {countOf(unrestorable.length - MAX_UNRESTORABLE, 'more file')}</li>
                )}
              </ul>
            </>
          )}
        </Banner>
      )}
      {folders.length > 0 && (
        <p>Checkpoints do not look inside {nameSome(folders)}. What commands changed there stays.</p>
      )}
      {hasHeadMoved && <p>The repository stays on the commit and branch that it is on now.</p>}
      {working.length > 0 && (
        <Banner
          icon={Hourglass}
          tone="neutral"
          role="status"
          actions={<Button onClick={() => tell('stopFolder', { chatID: chat.id })}>Stop them now</Button>}
        >
          <p>
            Waiting for the agents in this folder to stop: {nameSome(working.map((title) => `“${title}”`))}.
            {stopsOwnAgent &&
              isOnlyOwnWorking &&
              ' Going back stops this one, and restores what it has changed by then.'}
          </p>
        </Banner>
      )}
    </div>
  );
}

function FileList({
  folder,
  files,
  restoring: { ticked, tick },
}: {
  folder: string;
  files: readonly RestoreFile[];
  restoring: Restoring;
}): ReactNode {
  if (files.length === 0) return null;
  const doubtful = files.filter(({ isTicked }) => !isTicked);
  const areAllTicked = doubtful.every(({ path }) => ticked.has(path));

  return (
    <>
      <div className={styles.files} style={{ height: Math.min(files.length, MAX_ROWS) * ROW_HEIGHT }}>
        <Virtualizer
          data={[...doubtful, ...files.filter(({ isTicked }) => isTicked)]}
          itemSize={ROW_HEIGHT}
          as={List}
          item="li"
        >
          {(file) => (
            <label key={file.path} style={{ height: ROW_HEIGHT }} data-doubtful={!file.isTicked}>
              <input
                type="checkbox"
                checked={ticked.has(file.path)}
                onChange={({ target }) => tick([file], target.checked)}
              />
              <span>{EFFECTS[file.effect]}</span>{' '}
              <span className={layout.truncated} title={file.path}>
                {nameOf(folder, file)}
              </span>{' '}
              <small className={layout.truncated} title={file.reason}>
                {revealInvisible(file.reason)}
              </small>
            </label>
          )}
        </Virtualizer>
      </div>
      {doubtful.length > 1 && (
        <label>
          <input type="checkbox" checked={areAllTicked} onChange={() => tick(doubtful, !areAllTicked)} /> Also
          restore the files that may not be the agent’s alone
        </label>
      )}
    </>
  );
}

const List = (props: CustomContainerComponentProps): ReactNode => (
  <ul aria-label="Files to restore" {...props} />
);
