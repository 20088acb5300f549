import { ExternalLink, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Virtualizer } from 'virtua';
import { type ChangedFile, type ChangeSet, pathsOf, type Scope, type Trees } from '../../preload/changes.ts';
import { useChat } from '../chat/context.ts';
import { revealInvisible } from '../code/invisible.ts';
import { LineCounts } from '../code/line-counts.tsx';
import { tell } from '../ipc/tell.ts';
import { useAnswer, useParsed } from '../ipc/use-answer.ts';
import { IconButton } from '../ui/button.tsx';
import { relativeTo } from '../ui/format.ts';
import layout from '../ui/layout.module.css';
import { useChanges } from './changes-store.ts';
import styles from './changes.module.css';
import { CommitForm } from './commit-form.tsx';
import { FileDiff } from './file-diff.tsx';
import { useTicks } from './use-ticks.ts';

const ROW_HEIGHT = 26;
const MAX_ROWS = 7.5;
const LETTERS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' };

/** A list of files over the diff of the one that is chosen. */
export function Review({
  scope,
  changes: { files, trees, head, root },
}: {
  scope: Scope;
  changes: ChangeSet;
}): ReactNode {
  const { id: chatID, folder, view } = useChat();
  const nameOf = (path: string): string => revealInvisible(relativeTo(folder, `${root}/${path}`));
  const [shownPath, setShownPath] = useState(() => {
    const commented = view.getState().commentDrafts.at(-1)?.file;
    return commented && files.find(({ path }) => nameOf(path) === commented)?.path;
  });
  const ticks = useTicks(head ? files : null);
  const shown = files.find(({ path }) => path === shownPath) ?? files[0];
  // A merge that changes no file still needs its commit.
  const form = head && (shown || head.operation?.takesAllStaged) && <CommitForm head={head} ticks={ticks} />;
  if (!shown)
    return (
      <>
        <p className={layout.centered}>No changes.</p>
        {form}
      </>
    );

  const isFromGit = Boolean(trees ?? head);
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
              {head && (
                <input
                  type="checkbox"
                  aria-label={`Commit ${nameOf(file.path)}`}
                  checked={ticks.has(file)}
                  onChange={() => ticks.toggle(file)}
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
                <FileSummary {...file} />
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
        {isFromGit && <IconButton icon={Undo2} label="Revert file" onClick={revert} />}
      </div>
      {!shown.lines ? (
        <p className={layout.centered}>A binary file, {shown.status}.</p>
      ) : isFromGit ? (
        <LoadedDiff
          key={shown.path}
          trees={trees}
          file={shown}
          name={nameOf(shown.path)}
          occasion={`${head?.commit} ${shown.stamp}`}
        />
      ) : (
        <FileDiff key={shown.path} hunks={shown.hunks ?? []} name={nameOf(shown.path)} />
      )}
      {form}
    </>
  );
}

function FileSummary({ lines, isConflicted, isUncounted }: ChangedFile): ReactNode {
  if (isConflicted) return <strong className={styles.conflict}>conflict</strong>;
  if (isUncounted) return null;
  return lines ? <LineCounts {...lines} /> : <small>binary</small>;
}

function LoadedDiff({
  trees,
  file,
  name,
  occasion,
}: {
  trees: Trees | null;
  file: ChangedFile;
  name: string;
  occasion: string;
}): ReactNode {
  const { value, error } = useAnswer(
    'fileDiff',
    { chatID: useChat().id, trees, paths: pathsOf(file) },
    occasion,
  );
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
