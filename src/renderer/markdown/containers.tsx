import { Info, Lightbulb, MessageSquareWarning, OctagonAlert, TriangleAlert } from 'lucide-react';
import { Fragment, type LiHTMLAttributes, type ReactNode } from 'react';
import styles from './markdown.module.css';
import type { Container, Item, Leaf } from './syntax/blocks.ts';

const ALERTS = {
  note: { Icon: Info, title: 'Note' },
  tip: { Icon: Lightbulb, title: 'Tip' },
  important: { Icon: MessageSquareWarning, title: 'Important' },
  warning: { Icon: TriangleAlert, title: 'Warning' },
  caution: { Icon: OctagonAlert, title: 'Caution' },
};

/** Longer markers do not fit in a list's margin. */
const MAX_MARKER_LENGTH = 4;

type Placed = Pick<Leaf, 'type' | 'path' | 'isContinued'>;

/**
 * Draws leaves inside their lists and quotes. The first `inherited` containers began in an earlier row, and go on
 * with no marker or title. `draw` is told whether a leaf is the first thing in a list's item.
 */
export function inContainers<Each extends Placed>(
  leaves: readonly Each[],
  inherited: number,
  draw: (leaf: Each, opensItem: boolean) => ReactNode,
): ReactNode {
  let next = 0;
  function contentOf(parent: Container | undefined, depth: number): ReactNode[] {
    const nodes: ReactNode[] = [];
    for (let leaf; (leaf = leaves[next]) && leaf.path[depth - 1] === parent;) {
      const container = leaf.path[depth];
      const isInherited = (at: number): boolean => next === 0 && at < inherited;
      if (container) {
        const hasGap = isInherited(depth) && depth === inherited - 1 && !leaf.isContinued;
        const opensWithBlock = leaf.type !== 'paragraph' || leaf.path.length > depth + 1;
        const view = { container, isInherited: isInherited(depth), hasGap, opensWithBlock };
        nodes.push(
          <ContainerView key={nodes.length} {...view}>
            {contentOf(container, depth + 1)}
          </ContainerView>,
        );
      } else {
        const opensItem = parent?.type === 'item' && nodes.length === 0 && !isInherited(depth - 1);
        nodes.push(<Fragment key={nodes.length}>{draw(leaf, opensItem)}</Fragment>);
        next++;
      }
    }
    return nodes;
  }
  return contentOf(undefined, 0);
}

function ContainerView({
  container,
  isInherited,
  hasGap,
  opensWithBlock,
  children,
}: {
  container: Container;
  isInherited: boolean;
  /** Its first child needs the space that would have followed the last one in the row above. */
  hasGap: boolean;
  opensWithBlock: boolean;
  children: ReactNode[];
}): ReactNode {
  const common = {
    dir: container.dir,
    'data-inherited': isInherited || undefined,
    'data-gap': hasGap || undefined,
  };
  switch (container.type) {
    case 'list':
      return container.isOrdered ? (
        <ol {...common} start={container.start}>
          {children}
        </ol>
      ) : (
        <ul {...common}>{children}</ul>
      );
    case 'item':
      if (isInherited) return <li {...common}>{children}</li>;
      return (
        <li {...common} {...markerOf(container)} data-opens-with-block={opensWithBlock || undefined}>
          {container.isChecked !== undefined && (
            <input
              type="checkbox"
              aria-label={container.isChecked ? 'Done' : 'Not done'}
              checked={container.isChecked}
              readOnly
              aria-disabled
              tabIndex={-1}
            />
          )}
          {children}
        </li>
      );
    case 'quote': {
      const alert = container.alert && !isInherited ? ALERTS[container.alert] : undefined;
      return (
        <blockquote {...common} data-alert={container.alert}>
          {alert && (
            <div className={styles.alertTitle} data-alert-title>
              <alert.Icon /> {alert.title}
            </div>
          )}
          {children}
        </blockquote>
      );
    }
  }
}

function markerOf({ marker, number, isChecked }: Item): LiHTMLAttributes<HTMLLIElement> {
  if (marker === '-' || marker === '*')
    return { className: isChecked === undefined ? undefined : styles.task };
  // A plus may be a sign, or a line of a diff.
  if (marker === '+') return { style: { listStyleType: '"+ "' } };
  const shown = String(number).padStart(marker.length - 1, '0') + marker.at(-1);
  return {
    value: number,
    style: {
      listStyleType: shown === `${number}.` ? undefined : `"${shown} "`,
      listStylePosition: shown.length > MAX_MARKER_LENGTH ? 'inside' : undefined,
    },
  };
}
