import type { ReactNode } from 'react';
import { CodeView } from '../code/code-view.tsx';
import { Frame } from '../code/frame.tsx';
import { Diagram } from '../diagrams/diagram.tsx';
import { CopyButton } from '../ui/button.tsx';
import { CARET } from './caret.tsx';
import { inContainers } from './containers.tsx';
import { Formula } from './maths/formula.tsx';
import { InlineText } from './inline.tsx';
import styles from './markdown.module.css';
import type { BlockPiece } from './pieces.ts';
import { isDiagram, languageOf, type Leaf } from './syntax/blocks.ts';
import type { InlineOptions } from './syntax/parse-inline.ts';
import { TableView } from './table.tsx';

/** These give the size. To a screen reader all are one level, since a reply may start at any depth. */
const HEADINGS = ['h3', 'h4', 'h5', 'h6'] as const;

export function blocksOf(
  { leaves, inherited, definitions, isGrowing }: BlockPiece,
  hasCaret: boolean,
): ReactNode {
  return inContainers(leaves, inherited, (leaf, opensItem) => {
    const isLast = leaf === leaves.at(-1);
    return block(
      leaf,
      { definitions, isGrowing: isGrowing && isLast },
      hasCaret && isLast && CARET,
      opensItem,
    );
  });
}

function block(leaf: Leaf, options: InlineOptions, caret: ReactNode, opensItem: boolean): ReactNode {
  switch (leaf.type) {
    case 'paragraph': {
      const content = (
        <>
          <InlineText text={leaf.text} {...options} />
          {caret}
        </>
      );
      if (opensItem || leaf.text === '') return content;
      return <p dir={leaf.dir}>{content}</p>;
    }
    case 'heading': {
      const Heading = HEADINGS[leaf.level - 1] ?? 'h6';
      return (
        <Heading dir={leaf.dir} aria-level={2}>
          <InlineText text={leaf.text} {...options} />
          {caret}
        </Heading>
      );
    }
    case 'table':
      return <TableView table={leaf} {...options} />;
    case 'maths':
      return (
        <div className={styles.display} tabIndex={0}>
          <Formula source={leaf.text} isOpen={leaf.isOpen} isDisplay />
        </div>
      );
    case 'code': {
      // An open block's last line may be the start of its closing fence.
      const text = leaf.openFence ? leaf.text.replace(/(?:^|\n) {0,3}[`~]{0,9}$/, '') : leaf.text;
      return (
        <div dir="ltr" data-info={leaf.info}>
          {isDiagram(leaf) ? (
            <Diagram source={text} />
          ) : (
            <Frame>
              <div>
                <div className={styles.codeHeader}>
                  <span>{leaf.info}</span>
                  <CopyButton label="Copy code" getText={() => text} />
                </div>
                <CodeView text={text} language={languageOf(leaf.info)} isWhole />
              </div>
            </Frame>
          )}
        </div>
      );
    }
    case 'rule':
      return <hr />;
  }
}
