import { Columns2, RefreshCw, Rows2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { Scope } from '../../preload/changes.ts';
import type { ChangeSet } from '../../preload/changes.ts';
import { useChat, useChatState } from '../chat/context.ts';
import { focusComposer } from '../composer/focus.ts';
import { useAnswer, useParsed } from '../ipc/use-answer.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { countOf, formatTime, nameSome } from '../ui/format.ts';
import { SidePane } from '../ui/side-pane.tsx';
import { askToUndo, refreshChanges, showChanges, useChanges } from './changes-store.ts';
import styles from './changes.module.css';
import { OperationNotice } from './operation-notice.tsx';
import { Review } from './review.tsx';

type Choice = [label: string, scope: Scope | null];

function captionOf(scope: Scope, { trees, head }: ChangeSet): string {
  if (!trees && !head)
    return `${scope.type === 'uncommitted' ? 'This folder is not a git repository' : 'There is no checkpoint for this'}, so these are only the edits known from tool calls.`;
  return {
    turn: 'All that changed in the folder during the turn, whoever changed it.',
    chat: 'All that has changed in the folder since this chat began, whoever changed it.',
    uncommitted: 'All that differs from the last commit, staged or not.',
    restore: 'What the restore changed.',
  }[scope.type];
}

export default function ChangesPane(): ReactNode {
  const chat = useChat();
  const { scope: chosen, isSplit, version } = useChanges();
  const lastTurnID = useChatState((state) => state.lastTurnID);
  const turnsEnded = useChatState(({ openTurn, turns }) => `${openTurn?.id} ${turns.at(-1)?.changedFiles}`);
  const scope = chosen ?? (lastTurnID ? { type: 'turn', turnID: lastTurnID } : { type: 'uncommitted' });
  const { value, error } = useAnswer('changes', { chatID: chat.id, scope }, `${version} ${turnsEnded}`);
  const changes = useParsed(value);
  // What was typed here before must have come back first.
  const isAttached = useStore(chat.view, (view) => view.isAttached);
  const [restores, setRestores] = useState<ChangeSet['restores']>([]);
  if (changes && changes.restores !== restores) setRestores(changes.restores);

  useEffect(() => {
    addEventListener('focus', refreshChanges);
    return () => removeEventListener('focus', refreshChanges);
  }, []);

  const choices: Choice[] = lastTurnID
    ? [
        ['Last turn', null],
        ['Whole chat', { type: 'chat' }],
        ['Uncommitted', { type: 'uncommitted' }],
      ]
    : [['Uncommitted', null]];
  if (chosen?.type === 'turn') choices.unshift(['Chosen turn', chosen]);
  for (const { at, count } of restores.toReversed())
    choices.push([`Restore of ${countOf(count, 'file')}, ${formatTime(at)}`, { type: 'restore', at }]);

  function close(): void {
    useChanges.setState({ isOpen: false });
    focusComposer();
  }

  const actions = (
    <>
      <select
        aria-label="Changes of"
        value={JSON.stringify(chosen)}
        onChange={({ target }) => showChanges(JSON.parse(target.value) as Scope | null)}
      >
        {choices.map(([label, each]) => (
          <option key={JSON.stringify(each)} value={JSON.stringify(each)}>
            {label}
          </option>
        ))}
      </select>
      <IconButton
        icon={isSplit ? Rows2 : Columns2}
        label={isSplit ? 'Show unified' : 'Show side by side'}
        onClick={() => useChanges.setState({ isSplit: !isSplit })}
      />
      <IconButton icon={RefreshCw} label="Refresh" onClick={refreshChanges} />
    </>
  );

  return (
    <SidePane title="Changes" actions={actions} isWide onClose={close}>
      {error && (
        <p className={styles.caption} role="alert">
          {error}
        </p>
      )}
      {changes && isAttached && (
        <>
          <div className={styles.caption}>
            <p>
              {captionOf(scope, changes)}
              {changes.skipped.length > 0 &&
                ` Not shown, as ${changes.head ? 'too large, unreadable or a repository of its own' : 'ignored or too large'}: ${nameSome(changes.skipped)}.`}
            </p>
            {scope.type === 'restore' && <Button onClick={() => askToUndo(scope.at)}>Undo…</Button>}
          </div>
          <OperationNotice changes={changes} />
          <Review key={JSON.stringify(scope)} scope={scope} changes={changes} />
        </>
      )}
    </SidePane>
  );
}
