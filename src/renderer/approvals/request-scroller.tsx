import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { useExpanded } from '../chat/context.ts';
import { countOf } from '../ui/format.ts';
import styles from './approvals.module.css';

/** Less than this out of sight is only padding. */
const SLACK_PX = 4;

/** How much of the window's height it takes until it is expanded. */
const COLLAPSED_SHARE = 0.46;

/** Counts lines as they wrap on screen. A very long text scrolls in a box of its own, which counts too. */
function describeHidden(scroller: HTMLElement): string {
  const line = scroller.querySelector('[data-lines]') ?? scroller;
  const lineHeight = Number.parseFloat(getComputedStyle(line).lineHeight);
  let [above, below] = [0, 0];
  for (const box of [scroller, ...scroller.querySelectorAll('[data-lines=scrolling]')]) {
    above += box.scrollTop;
    below += box.scrollHeight - box.clientHeight - box.scrollTop;
  }
  const describe = (pixels: number, side: string): string[] =>
    pixels > SLACK_PX ? [`${countOf(Math.ceil(pixels / lineHeight), 'more line')} ${side}`] : [];
  const counts = [...describe(above, 'above'), ...describe(below, 'below')].join(', ');
  // Only code has lines of one height.
  return counts && line === scroller ? `About ${counts}` : counts;
}

interface Props {
  readonly id: string;
  readonly startsExpanded: boolean;
  readonly children: ReactNode;
}

/** All of a request but its buttons. It says how much is out of sight, and can take the pane's full height. */
export function RequestScroller({ id, startsExpanded, children }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [hidden, setHidden] = useState('');
  const [isTall, setIsTall] = useState(false);
  const [isExpanded, toggle] = useExpanded(`request/${id}`, startsExpanded);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const measure = (): void => {
      setHidden(describeHidden(element));
      setIsTall(element.clientHeight > innerHeight * COLLAPSED_SHARE);
    };
    const resizes = new ResizeObserver(measure);
    for (const box of [element, ...element.children]) resizes.observe(box);
    // A long text's own box learns its length only as it draws.
    const changes = new MutationObserver(measure);
    changes.observe(element, { subtree: true, childList: true, attributeFilter: ['style'] });
    element.addEventListener('scroll', measure, true);
    return () => {
      resizes.disconnect();
      changes.disconnect();
      element.removeEventListener('scroll', measure, true);
    };
  }, []);

  return (
    <>
      <div
        ref={scroller}
        className={styles.scroller}
        style={{ maxHeight: isExpanded ? undefined : `${COLLAPSED_SHARE * 100}vh` }}
        data-expanded={isExpanded}
        tabIndex={0}
      >
        <div className={styles.content}>{children}</div>
      </div>
      {(hidden || (isExpanded && isTall)) && (
        <div className={styles.overflow} data-cut={hidden !== ''}>
          <span>{hidden}</span>
          <button type="button" onClick={toggle}>
            {isExpanded ? 'Collapse' : 'Expand'}
          </button>
        </div>
      )}
    </>
  );
}
