import type { MarkedToken, Token, Tokens } from 'marked';
import { Fragment, memo, type ReactNode } from 'react';
import { CodeView } from '../code/code-view.tsx';
import { Frame } from '../code/frame.tsx';
import { Diagram } from '../diagrams/diagram.tsx';
import { CopyButton } from '../ui/button.tsx';
import { CARET } from './caret.tsx';
import { inline } from './inline.tsx';
import { inlineTokensOf } from './lex.ts';
import type { Part } from './long-blocks.ts';
import styles from './markdown.module.css';
import { CodeBlock, isDiagram } from './pieces.ts';

/** These give the size. To a screen reader all are one level, since a reply may start at any depth. */
const HEADINGS = ['h3', 'h4', 'h5', 'h6'] as const;

export function block(token: MarkedToken, hasCaret: boolean, part?: Part): ReactNode {
  const caret = hasCaret && CARET;
  switch (token.type) {
    case 'paragraph':
      return (
        <p dir="auto">
          {inline(inlineTokensOf(token))}
          {caret}
        </p>
      );
    case 'heading': {
      const Heading = HEADINGS[token.depth - 1] ?? 'h6';
      return (
        <Heading dir="auto" aria-level={2}>
          {inline(inlineTokensOf(token))}
          {caret}
        </Heading>
      );
    }
    case 'blockquote':
      return <blockquote>{blocks(token.tokens, hasCaret)}</blockquote>;
    case 'list': {
      const items = token.items.map((item, index) => (
        <Item key={index} item={item} hasCaret={hasCaret && index === token.items.length - 1} />
      ));
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return <Table table={token} part={part} />;
    case 'code':
      if (isDiagram(token) && !hasCaret) return <Diagram source={token.text} />;
      return (
        <Frame>
          <div>
            <div className={styles.codeHeader}>
              <span>{CodeBlock.languageOf(token)}</span>
              <CopyButton label="Copy code" getText={() => token.text} />
            </div>
            <CodeView text={token.text} language={CodeBlock.languageOf(token)} isWhole />
          </div>
        </Frame>
      );
    case 'hr':
      return <hr />;
    case 'space':
    case 'def':
      return null;
    default:
      return (
        <>
          {inline([token])}
          {caret}
        </>
      );
  }
}

function blocks(tokens: readonly Token[], hasCaret: boolean): ReactNode {
  const last = tokens.findLast(({ type }) => type !== 'space');
  return tokens.map((token, index) => (
    <Fragment key={index}>{block(token as MarkedToken, hasCaret && token === last)}</Fragment>
  ));
}

// A growing list or table is parsed into new tokens on each paint, so these compare by source.
const Item = memo(
  function Item({ item, hasCaret }: { item: Tokens.ListItem; hasCaret: boolean }): ReactNode {
    return <li className={item.task ? styles.task : undefined}>{blocks(item.tokens, hasCaret)}</li>;
  },
  (a, b) =>
    a.item.raw === b.item.raw &&
    a.item.loose === b.item.loose &&
    a.hasCaret === b.hasCaret &&
    !a.item.raw.includes(']'),
);

const Row = memo(
  function Row({ cells }: { cells: readonly Tokens.TableCell[] }): ReactNode {
    return (
      <tr>
        {cells.map((cell, index) => {
          const { header, align } = cell;
          const Cell = header ? 'th' : 'td';
          return (
            <Cell key={index} style={align ? { textAlign: align } : undefined}>
              {inline(inlineTokensOf(cell))}
            </Cell>
          );
        })}
      </tr>
    );
  },
  (a, b) =>
    a.cells.length === b.cells.length &&
    a.cells.every(
      ({ text, align }, index) =>
        text === b.cells[index]?.text && align === b.cells[index].align && !text.includes(']'),
    ),
);

function Table({ table, part }: { table: Tokens.Table; part: Part | undefined }): ReactNode {
  const total = part?.widths?.reduce((sum, width) => sum + width, 0) ?? 0;
  return (
    <div className={styles.table} tabIndex={0}>
      <table data-fixed={total > 0}>
        {part?.widths && (
          <colgroup>
            {part.widths.map((width, index) => (
              <col key={index} style={{ width: `${(width / total) * 100}%` }} />
            ))}
          </colgroup>
        )}
        <thead className={part?.continues ? 'visually-hidden' : undefined}>
          <Row cells={table.header} />
        </thead>
        <tbody>
          {table.rows.map((cells, index) => (
            <Row key={index} cells={cells} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
