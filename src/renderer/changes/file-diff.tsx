import type { DiffHunk } from '@parley/agent-chat';
import { fenced } from '@parley/agent-chat';
import { Plus } from 'lucide-react';
import { type CSSProperties, type ReactNode, useMemo, useState, type KeyboardEvent } from 'react';
import { Virtualizer } from 'virtua';
import { useChat } from '../chat/context.ts';
import code from '../code/code.module.css';
import { type DiffLine, diffLines } from '../code/diff-lines.ts';
import { DiffLineView, type PlacedLine, placeLines } from '../code/diff-view.tsx';
import { languageOfPath } from '../code/lines.ts';
import layout from '../ui/layout.module.css';
import { useChanges } from './changes-store.ts';
import styles from './changes.module.css';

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

/** One file's whole diff, with only the visible lines drawn. Any line takes a comment. */
export function FileDiff({ hunks, name }: { hunks: readonly DiffHunk[]; name: string }): ReactNode {
  const isSplit = useChanges((state) => state.isSplit);
  const lines = useMemo(() => placeLines(diffLines(hunks), languageOfPath(name)), [hunks, name]);
  const rows = useMemo(
    () => (isSplit ? sideBySide(lines) : lines.map((line): Cells => [line])),
    [lines, isSplit],
  );
  const [commented, setCommented] = useState<{ rows: Cells[]; index: number; line: DiffLine } | null>(null);
  const open = commented?.rows === rows ? commented : null;
  if (lines.length === 0) return <p className={layout.centered}>No lines changed.</p>;

  const digits = String(lines.findLast(({ line }) => line.number !== null)?.line.number ?? '').length;
  return (
    <div
      className={`${code.text} ${styles.diff}`}
      style={{ '--gutter': `${digits + 5}ch` } as CSSProperties}
      role="group"
      aria-label="Diff"
      tabIndex={0}
    >
      <Virtualizer data={rows} itemSize={20} keepMounted={open ? [open.index] : []}>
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
                        onClick={() => setCommented({ rows, index, line: cell.line })}
                      >
                        <Plus />
                      </button>
                    </>
                  )}
                </div>
              ))}
            </div>
            {open?.index === index && (
              <CommentField name={name} line={open.line} onDone={() => setCommented(null)} />
            )}
          </div>
        )}
      </Virtualizer>
    </div>
  );
}

const focus = (field: HTMLElement | null): void => field?.focus();

/** A comment joins the draft as an attachment, and so goes out with the next prompt. */
function CommentField({
  name,
  line: { sign, number, text },
  onDone,
}: {
  name: string;
  line: DiffLine;
  onDone: () => void;
}): ReactNode {
  const chat = useChat();

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const comment = event.currentTarget.value.trim();
    if (event.nativeEvent.isComposing || event.shiftKey || (event.key !== 'Enter' && event.key !== 'Escape'))
      return;
    event.preventDefault();
    const place = `${name}${number === null ? '' : `:${number}`}${sign === '-' ? ' (a removed line)' : ''}`;
    if (event.key === 'Enter' && comment)
      chat.attach({ type: 'text', text: `${place}: ${comment}\n${fenced(text)}` });
    event.currentTarget.closest<HTMLElement>('[role=group]')?.focus();
    onDone();
  }

  return (
    <textarea
      ref={focus}
      className={styles.comment}
      aria-label="Comment"
      placeholder="Comment. Enter adds it to your next message."
      onKeyDown={onKeyDown}
    />
  );
}
