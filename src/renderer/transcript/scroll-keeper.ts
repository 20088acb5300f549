import type { List } from 'immutable';
import type { VirtualizerHandle } from 'virtua';
import type { OpenChat } from '../chat/open-chat.ts';
import { COMPOSER_ID } from '../composer/focus.ts';
import type { Row } from './row.ts';

/** This near the end counts as being there. */
const END_SLACK = 6;
/** More turns load while the user is still this far from an edge. */
const LOAD_WITHIN = 1500;
/** The list scrolls several times as it measures rows after a restore, and none of that is the user's doing. */
const RESTORE_MS = 250;
const PAGE_FRACTION = 0.85;
/** While following the end, this many last rows are drawn wherever the list believes the view to be. */
export const TAIL_ROWS = 4;

/** The view either follows the end or holds its row. Only the user changes which, and only this class scrolls. */
export class ScrollKeeper {
  readonly #chat: OpenChat;
  readonly #element: HTMLElement;
  readonly #list: VirtualizerHandle;
  readonly #rows: () => List<Row>;
  readonly #listening = new AbortController();
  readonly #unsubscribe: () => void;
  #lastTop = 0;
  #isPointerDown = false;
  #hasToggledCard = false;
  #isRestoring = false;
  #isRevealing = false;

  constructor(chat: OpenChat, element: HTMLElement, list: VirtualizerHandle, rows: () => List<Row>) {
    this.#chat = chat;
    this.#element = element;
    this.#list = list;
    this.#rows = rows;

    const options = { signal: this.#listening.signal, passive: true };
    addEventListener('scroll', (event) => this.#filterScroll(event), { ...options, capture: true });
    // React looks up every row that passes under a resting pointer, though nothing here listens for that.
    for (const type of ['pointerover', 'pointerout', 'mouseover', 'mouseout'])
      addEventListener(type, (event) => element.contains(event.target as Node) && event.stopPropagation(), {
        ...options,
        capture: true,
      });
    element.addEventListener('scroll', () => this.#scrolled(), options);
    element.addEventListener('scrollend', () => chat.savePosition(), options);
    element.addEventListener('wheel', ({ deltaY }) => this.#gesture(deltaY < 0), options);
    element.addEventListener('pointerdown', () => this.#pointerDown(), options);
    element.addEventListener('click', (event) => this.#clicked(event), { ...options, capture: true });
    addEventListener('pointerup', () => (this.#isPointerDown = false), options);
    addEventListener('keydown', (event) => this.#keyDown(event), { signal: options.signal });
    this.#unsubscribe = chat.store.subscribe((state, before) => {
      if (state.scrollAnchorAtBottom && !before.scrollAnchorAtBottom) this.#resumeFollowing();
    });
    this.#restore();
    if (chat.hadTranscriptFocus) element.focus();
  }

  dispose(): void {
    this.#chat.hadTranscriptFocus = document.activeElement === this.#element;
    this.#listening.abort();
    this.#unsubscribe();
  }

  /** Call when rows or the viewport have changed size. */
  resized(): void {
    if (this.#isFollowing) this.#pin();
    else if (this.#hasToggledCard && this.#distanceToEnd <= END_SLACK) this.#reachedEnd();
    this.#hasToggledCard = false;
    if (!this.#isRestoring) this.#loadNearEdges();
  }

  /** The list scrolls as rows above the view grow. Until the user next scrolls, that does not count as reaching the end. */
  expectReveal(): void {
    this.#isRevealing = true;
  }

  /** Brings a match to the middle of every box that hides it, or an element to the top of the view. */
  reveal(target: Range | Element): void {
    this.#isRestoring = false;
    const isText = target instanceof Range;
    for (
      let box = isText ? target.startContainer.parentElement : target;
      box && this.#element.contains(box);
      box = box.parentElement
    ) {
      const [own, frame] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
      if (own.left < frame.left || own.right > frame.right)
        box.scrollLeft += own.left - frame.left - frame.width / 2;
      if (!isText) box.scrollTop += own.top - frame.top;
      else if (own.top < frame.top || own.bottom > frame.bottom)
        box.scrollTop += own.top - frame.top - frame.height / 2;
    }
    this.#lastTop = this.#element.scrollTop;
    this.#notePosition(this.#lastTop);
  }

  #loadNearEdges(): void {
    if (this.#lastTop < LOAD_WITHIN) this.#chat.loadTurns('earlier');
    if (this.#chat.store.getState().hasLaterTurns && this.#distanceToEnd < LOAD_WITHIN)
      this.#chat.loadTurns('later');
  }

  get #isFollowing(): boolean {
    return this.#chat.store.getState().scrollAnchorAtBottom;
  }

  get #distanceToEnd(): number {
    const { scrollHeight, scrollTop, clientHeight } = this.#element;
    return scrollHeight - scrollTop - clientHeight;
  }

  /** The end of what is loaded is not always the end of the chat. */
  #reachedEnd(): void {
    if (!this.#chat.store.getState().hasLaterTurns) this.#follow(true);
  }

  #follow(isAtBottom: boolean): void {
    if (!isAtBottom && this.#isFollowing) queueMicrotask(() => this.#tellList());
    this.#chat.dispatch({ type: 'scrollReachedBottom', isAtBottom });
  }

  #pin(): void {
    this.#element.scrollTop = this.#element.scrollHeight;
    this.#lastTop = this.#element.scrollTop;
    if (!this.#isEndDrawn) this.#tellList();
  }

  get #isEndDrawn(): boolean {
    const { scrollOffset, viewportSize } = this.#list;
    const lastInRange = this.#list.findItemIndex(scrollOffset + viewportSize - 1);
    return scrollOffset <= this.#lastTop && lastInRange + TAIL_ROWS >= this.#rows().size;
  }

  /** The browser would tell it a frame later, and the rows of the old place would be drawn first. */
  #tellList(): void {
    this.#element.dispatchEvent(new Event('scroll'));
  }

  /** Each scroll that the list hears of costs a render, and following scrolls with nearly every batch. */
  #filterScroll(event: Event): void {
    const isOwn =
      event.target === this.#element && this.#isFollowing && this.#element.scrollTop === this.#lastTop;
    if (isOwn && this.#isEndDrawn) event.stopPropagation();
  }

  #resumeFollowing(): void {
    this.#isRestoring = this.#isRevealing = false;
    this.#chat.position = null;
    this.#chat.savePosition();
    this.#pin();
  }

  #restore(): void {
    const { position } = this.#chat;
    const exact = this.#rows().findIndex(({ key }) => key === position?.rowKey);
    const index = exact === -1 ? this.#rows().findIndex(({ turnID }) => turnID === position?.turnID) : exact;
    if (!position || index === -1) {
      this.#follow(true);
      return this.#pin();
    }
    this.#isRestoring = true;
    const timer = setTimeout(() => {
      this.#isRestoring = false;
      this.#loadNearEdges();
    }, RESTORE_MS);
    this.#listening.signal.addEventListener('abort', () => clearTimeout(timer));
    this.#list.scrollToIndex(index, { offset: exact === -1 ? 0 : position.offset });
    this.#tellList();
  }

  #scrolled(): void {
    const top = this.#element.scrollTop;
    const moved = top - this.#lastTop;
    this.#lastTop = top;
    if (this.#isRestoring || moved === 0) return;

    const distance = this.#distanceToEnd;
    // A scrollbar drag, or a jump that no gesture announced, as when focus moves up the transcript.
    if (moved < 0 && distance > (this.#isPointerDown ? END_SLACK : this.#element.clientHeight / 4))
      this.#follow(false);
    else if (moved > 0 && distance <= END_SLACK && !this.#isRevealing) this.#reachedEnd();
    if (this.#isFollowing) return;
    this.#notePosition(top);
    this.#loadNearEdges();
  }

  #notePosition(top: number): void {
    const index = this.#list.findItemIndex(top);
    const row = this.#rows().get(index);
    if (row)
      this.#chat.position = {
        turnID: row.turnID,
        rowKey: row.key,
        offset: top - this.#list.getItemOffset(index),
      };
  }

  #gesture(isUpward: boolean): void {
    this.#isRestoring = this.#isRevealing = false;
    if (isUpward && this.#element.scrollTop > 0) this.#follow(false);
    else if (!isUpward && this.#distanceToEnd <= END_SLACK) this.#reachedEnd();
  }

  #pointerDown(): void {
    this.#isPointerDown = true;
    this.#isRestoring = this.#isRevealing = false;
  }

  /** A card that opens must not carry its own heading out from under the pointer. */
  #clicked({ target }: MouseEvent): void {
    if (!(target as Element).closest('[aria-expanded]')) return;
    this.#hasToggledCard = true;
    this.#follow(false);
    this.#notePosition(this.#element.scrollTop);
  }

  #keyDown(event: KeyboardEvent): void {
    const target = event.target as Element;
    const direction = { PageUp: -1, PageDown: 1 }[event.key];
    if (this.#element.contains(target)) {
      this.#isRevealing = false;
      const edge = event.metaKey ? { ArrowUp: 'Home', ArrowDown: 'End' }[event.key] : event.key;
      if (target === this.#element && (edge === 'Home' || edge === 'End')) {
        event.preventDefault();
        if (edge === 'Home') this.#chat.showStart();
        else this.#follow(true);
      } else if (direction || /^(Arrow(Up|Down)|Home)$/.test(event.key))
        this.#gesture(!event.key.endsWith('Down'));
    } else if (direction && (target.id === COMPOSER_ID || target === document.body)) {
      event.preventDefault();
      this.#gesture(direction < 0);
      this.#element.scrollTop += direction * this.#element.clientHeight * PAGE_FRACTION;
    }
  }
}
