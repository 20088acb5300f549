import type { DiffHunk } from '@parley/agent-chat';
import { Plus } from 'lucide-react';
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';
import { Virtualizer } from 'virtua';
import { useStore } from 'zustand';
import type { CommentDraft } from '../../preload/chat-view.ts';
import { useChat } from '../chat/context.ts';
import code from '../code/code.module.css';
import { diffLines } from '../code/diff-lines.ts';
import { DiffLineView, type PlacedLine, placeLines } from '../code/diff-view.tsx';
import { languageOfPath } from '../code/lines.ts';
import layout from '../ui/layout.module.css';
import { useChanges } from './changes-store.ts';
import styles from './changes.module.css';
import { CommentField, startComment } from './comment-field.tsx';

type Cells = readonly (PlacedLine | null)[];

/** A removed line beside the one that replaces it, and a line that stays beside itself. */
function sideBySide(lines: readonly PlacedLine[]): Cells[] {
  const rows: (PlacedLine | null)[][] = [];
  let unpaired = 0;
  for (const placed of lines) {
    const { sign, oldNumber, counterpart } = placed.line;
    const beside = sign === '+' && counterpart ? rows[unpaired++] : undefined;
    if (beside) beside[1] = placed;
    else if (sign === '-') rows.push([placed, null]);
    else
      unpaired = rows.push(
        sign === '+' ? [null, placed] : [{ ...placed, line: { ...placed.line, number: oldNumber } }, placed],
      );
    while (rows[unpaired] && !rows[unpaired]?.[0]?.line.counterpart) unpaired++;
  }
  return rows;
}

/** The row of a comment's line: the nearest with its text, since the file may have changed. Else -1. */
function rowOf(rows: readonly Cells[], { sign, number, text }: CommentDraft['line']): number {
  let nearest = { index: -1, distance: Infinity };
  for (const [index, cells] of rows.entries())
    for (const cell of cells) {
      if (cell?.line.text !== text || (cell.line.sign === '-') !== (sign === '-')) continue;
      const distance = Math.abs((cell.line.number ?? 0) - (number ?? 0));
      if (distance < nearest.distance) nearest = { index, distance };
    }
  return nearest.index;
}

/** One file's whole diff, with only the visible lines drawn. Any line takes a comment. */
export function FileDiff({ hunks, name }: { hunks: readonly DiffHunk[]; name: string }): ReactNode {
  const isSplit = useChanges((state) => state.isSplit);
  const lines = useMemo(() => placeLines(diffLines(hunks), languageOfPath(name)), [hunks, name]);
  const rows = useMemo(
    () => (isSplit ? sideBySide(lines) : lines.map((line): Cells => [line])),
    [lines, isSplit],
  );
  const chat = useChat();
  const drafts = useStore(chat.view, (view) => view.commentDrafts);
  const draftsByRow = useMemo(
    () =>
      Map.groupBy(
        drafts.filter(({ file }) => file === name),
        ({ line }) => rowOf(rows, line),
      ),
    [drafts, name, rows],
  );
  const [justStarted, setJustStarted] = useState<CommentDraft['line']>();
  const fieldsAt = (index: number): ReactNode =>
    draftsByRow
      .get(index)
      ?.map((draft) => (
        <CommentField
          key={JSON.stringify(draft.line)}
          draft={draft}
          isAdrift={index === -1}
          takesFocus={draft.line === justStarted}
          onFocus={() => setJustStarted(undefined)}
        />
      ));
  if (lines.length === 0)
    return (
      <>
        {fieldsAt(-1)}
        <p className={layout.centered}>No lines changed.</p>
      </>
    );

  const digits = String(lines.findLast(({ line }) => line.number !== null)?.line.number ?? '').length;
  return (
    <>
      {fieldsAt(-1)}
      <div
        className={`${code.text} ${styles.diff}`}
        style={{ '--gutter': `${digits + 5}ch` } as CSSProperties}
        role="group"
        aria-label="Diff"
        tabIndex={0}
      >
        <Virtualizer
          data={rows}
          itemSize={20}
          keepMounted={[...draftsByRow.keys()].filter((index) => index >= 0)}
        >
          {(cells, index) => (
            <div key={index}>
              <div className={styles.row}>
                {cells.map((cell, side) => (
                  <div key={side} className={styles.cell}>
                    {cell && (
                      <>
                        <DiffLineView {...cell} />
                        <button
                          type="button"
                          aria-label={`Comment on ${cell.line.sign === '-' ? 'removed ' : ''}line ${cell.line.number ?? ''}`}
                          onClick={() => setJustStarted(startComment(chat, name, cell.line))}
                        >
                          <Plus />
                        </button>
                      </>
                    )}
                  </div>
                ))}
              </div>
              {fieldsAt(index)}
            </div>
          )}
        </Virtualizer>
      </div>
    </>
  );
}
