/** A place in a row, counted in characters, so that it outlives the nodes that hold it now. */
interface Place {
  readonly row: Element;
  readonly offset: number;
}

export const rowAround = (node: Node | null | undefined): HTMLElement | null | undefined =>
  (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>('[data-row]');

function placeOf(node: Node | null, offset: number): Place | null {
  const row = rowAround(node);
  if (!node || !row) return null;
  const range = new Range();
  range.setStart(row, 0);
  range.setEnd(node, offset);
  return { row, offset: range.toString().length };
}

function pointOf({ row, offset }: Place): [Node, number] {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let left = offset;
  for (let text; (text = texts.nextNode() as Text | null); left -= text.length)
    if (left <= text.length) return [text, left];
  return [row, row.childNodes.length];
}

/** Replacing a text node's value, as each streamed word does, collapses a selection in it. This puts the selection back. */
export function holdSelection(signal: AbortSignal): void {
  let held: [anchor: Place, focus: Place] | null = null;

  function read(): typeof held {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return null;
    const [anchor, focus] = [
      placeOf(selection.anchorNode, selection.anchorOffset),
      placeOf(selection.focusNode, selection.focusOffset),
    ];
    return anchor && focus ? [anchor, focus] : null;
  }

  // It runs before the browser reports the damaged selection as a change.
  const observer = new MutationObserver(() => {
    if (!held?.every(({ row }) => row.isConnected)) return;
    const now = read();
    if (held.every(({ row, offset }, end) => now?.[end]?.row === row && now[end].offset === offset)) return;
    getSelection()?.setBaseAndExtent(...pointOf(held[0]), ...pointOf(held[1]));
  });

  function note(): void {
    held = read();
    observer.disconnect();
    for (const { row } of held ?? [])
      observer.observe(row, { subtree: true, childList: true, characterData: true });
  }
  document.addEventListener('selectionchange', note, { signal });
  // A click clears the selection a moment before the browser says so.
  document.addEventListener('pointerdown', () => observer.disconnect(), { signal });
  document.addEventListener('pointerup', note, { signal });
  signal.addEventListener('abort', () => observer.disconnect());
}
