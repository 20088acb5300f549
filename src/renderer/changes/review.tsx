import { toAssistantError, withoutEscapes } from '@parley/agent-chat';
import { ExternalLink, Undo2 } from 'lucide-react';
import { type ReactNode, useState, startTransition, useActionState } from 'react';
import { Virtualizer } from 'virtua';
import type { Scope, Trees } from '../../preload/changes.ts';
import type { ChangedFile, ChangeSet } from '../../preload/changes.ts';
import { useChat } from '../chat/context.ts';
import { revealInvisible } from '../code/invisible.ts';
import { LineCounts } from '../code/line-counts.tsx';
import { request } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { useAnswer, useParsed } from '../ipc/use-answer.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { countOf, relativeTo } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { showToast } from '../ui/toasts.tsx';
import { refreshChanges, useChanges } from './changes-store.ts';
import styles from './changes.module.css';
import { FileDiff } from './file-diff.tsx';

const ROW_HEIGHT = 26;
const MAX_ROWS = 7.5;
const LETTERS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' };

const pathsOf = ({ path, oldPath }: ChangedFile): [string, ...string[]] =>
  oldPath ? [path, oldPath] : [path];

/** A list of files over the diff of the one that is chosen. */
export function Review({
  scope,
  changes: { files, trees, root },
}: {
  scope: Scope;
  changes: ChangeSet;
}): ReactNode {
  const { id: chatID, folder } = useChat();
  const [shownPath, setShownPath] = useState<string>();
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const shown = files.find(({ path }) => path === shownPath) ?? files[0];
  if (!shown) return <p className={layout.centered}>No changes.</p>;

  const canCommit = scope.type === 'uncommitted' && trees !== null;
  const nameOf = (path: string): string => revealInvisible(relativeTo(folder, `${root}/${path}`));
  const revert = (): void =>
    useChanges.setState({
      asking: {
        title: `Revert ${nameOf(shown.path)}?`,
        action: 'Revert',
        target: { type: 'scope', scope, paths: pathsOf(shown) },
      },
    });

  return (
    <>
      <div
        className={styles.files}
        role="group"
        aria-label="Files"
        style={{ height: Math.min(files.length, MAX_ROWS) * ROW_HEIGHT }}
      >
        <Virtualizer data={files} itemSize={ROW_HEIGHT}>
          {(file) => (
            <div
              key={file.path}
              className={styles.file}
              style={{ height: ROW_HEIGHT }}
              data-shown={file === shown}
            >
              {canCommit && (
                <input
                  type="checkbox"
                  aria-label={`Commit ${nameOf(file.path)}`}
                  checked={!leftOut.has(file.path)}
                  onChange={() => setLeftOut(leftOut.symmetricDifference(new Set([file.path])))}
                />
              )}
              <button type="button" aria-current={file === shown} onClick={() => setShownPath(file.path)}>
                <abbr title={file.status} data-status={file.status}>
                  {LETTERS[file.status]}
                </abbr>{' '}
                <span className={layout.truncated}>
                  {file.oldPath && `${nameOf(file.oldPath)} → `}
                  {nameOf(file.path)}
                </span>{' '}
                {file.lines ? <LineCounts {...file.lines} /> : <small>binary</small>}
              </button>
            </div>
          )}
        </Virtualizer>
      </div>
      <div className={styles.heading}>
        <h3 className={layout.truncated}>{nameOf(shown.path)}</h3>
        {shown.modes && <small>mode {shown.modes.join(' → ')}</small>}
        {shown.status !== 'deleted' && (
          <IconButton
            icon={ExternalLink}
            label="Open file"
            onClick={() => tell('openFile', { chatID, path: `${root}/${shown.path}`, line: null })}
          />
        )}
        {trees && <IconButton icon={Undo2} label="Revert file" onClick={revert} />}
      </div>
      {!shown.lines ? (
        <p className={layout.centered}>A binary file, {shown.status}.</p>
      ) : trees ? (
        <LoadedDiff key={shown.path} trees={trees} file={shown} name={nameOf(shown.path)} />
      ) : (
        <FileDiff key={shown.path} hunks={shown.hunks ?? []} name={nameOf(shown.path)} />
      )}
      {canCommit && (
        <CommitForm
          trees={trees}
          files={files.filter(({ path }) => !leftOut.has(path))}
          onChooseAll={(isAll) => setLeftOut(new Set(isAll ? [] : files.map(({ path }) => path)))}
          isAll={files.every(({ path }) => !leftOut.has(path))}
        />
      )}
    </>
  );
}

function LoadedDiff({ trees, file, name }: { trees: Trees; file: ChangedFile; name: string }): ReactNode {
  const { value, error } = useAnswer('fileDiff', { chatID: useChat().id, trees, paths: pathsOf(file) });
  // The last diff stays while a newer one loads, and with it the reader's place.
  const [json, setJSON] = useState(value);
  if (value && value !== json) setJSON(value);
  const hunks = useParsed(json);
  return hunks && !error ? (
    <FileDiff hunks={hunks} name={name} />
  ) : (
    <p className={layout.centered}>{error}</p>
  );
}

function CommitForm({
  trees,
  files,
  isAll,
  onChooseAll,
}: {
  trees: Trees;
  files: readonly ChangedFile[];
  isAll: boolean;
  onChooseAll: (isAll: boolean) => void;
}): ReactNode {
  const { id: chatID } = useChat();
  const [message, setMessage] = useState('');
  const [error, submit, isCommitting] = useActionState(async (): Promise<string | null> => {
    try {
      const id = await request('commit', { chatID, trees, paths: files.flatMap(pathsOf), message });
      showToast({ text: `Committed ${countOf(files.length, 'file')} as ${id}.` });
      setMessage('');
      return null;
    } catch (cause) {
      return toAssistantError(cause).message;
    } finally {
      refreshChanges();
    }
  }, null);

  return (
    <div className={styles.commit}>
      <textarea
        aria-label="Describe the commit"
        placeholder="Describe the commit"
        value={message}
        onChange={({ target }) => setMessage(target.value)}
      />
      {error && <pre role="alert">{withoutEscapes(error)}</pre>}
      <label>
        <input type="checkbox" checked={isAll} onChange={() => onChooseAll(!isAll)} /> All files
      </label>
      <Button
        isPrimary
        disabled={isCommitting || files.length === 0 || message.trim() === ''}
        onClick={() => startTransition(submit)}
      >
        Commit {countOf(files.length, 'file')}
      </Button>
    </div>
  );
}
