import { memo, type ReactNode } from 'react';
import { InlineText } from './inline.tsx';
import styles from './markdown.module.css';
import type { Table } from './syntax/blocks.ts';
import { directionOf } from './syntax/direction.ts';
import type { InlineOptions } from './syntax/parse-inline.ts';
import { alignmentsOf, cellsOf } from './syntax/table.ts';

export function TableView({ table, definitions, isGrowing }: { table: Table } & InlineOptions): ReactNode {
  const { header, delimiters, rows, widths, dir, isContinued } = table;
  const total = widths?.reduce((sum, width) => sum + width, 0) ?? 0;
  return (
    <div className={styles.table} tabIndex={0} dir={dir}>
      <table data-fixed={total > 0}>
        {widths && (
          <colgroup>
            {widths.map((width, index) => (
              <col key={index} style={{ width: `${(width / total) * 100}%` }} />
            ))}
          </colgroup>
        )}
        <thead className={isContinued ? 'visually-hidden' : undefined}>
          <Row Cell="th" row={header} delimiters={delimiters} definitions={definitions} />
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <Row
              key={index}
              Cell="td"
              row={row}
              delimiters={delimiters}
              definitions={definitions}
              isGrowing={isGrowing === true && index === rows.length - 1}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const Row = memo(function Row({
  Cell,
  row,
  delimiters,
  definitions,
  isGrowing,
}: { Cell: 'th' | 'td'; row: string; delimiters: string } & InlineOptions): ReactNode {
  const alignments = alignmentsOf(delimiters);
  const cells = cellsOf(row, alignments.length);
  const growing = isGrowing && !row.endsWith('|') ? cells.findLastIndex((cell) => cell !== '') : -1;
  return (
    <tr>
      {cells.map((text, index) => (
        <Cell key={index} dir={directionOf(text)} style={{ textAlign: alignments[index] }}>
          <InlineText text={text} definitions={definitions} isGrowing={index === growing} isCell />
        </Cell>
      ))}
    </tr>
  );
});
