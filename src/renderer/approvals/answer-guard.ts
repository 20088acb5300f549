/** Long enough to notice a change and hold back a press, and too short to get in a reader's way. */
const SETTLE_MS = 500;
/** No event tells of every move or cover, so the guard also looks this often, and again at each answer. */
const LOOK_EVERY_MS = 100;

function isOnTop(panel: Element, part: Element, across: number): boolean {
  const { left, top, width, height } = part.getBoundingClientRect();
  return panel.contains(document.elementFromPoint(left + width * across, top + height / 2));
}

function isInSight(panel: Element, buttons: Element): boolean {
  const overlays = [...document.querySelectorAll('dialog[open], [role=menu]')];
  return (
    !document.hidden &&
    overlays.every((overlay) => overlay.contains(panel)) &&
    !panel.querySelector('[aria-busy=true]') &&
    [panel, buttons].every((part) => [0.05, 0.5, 0.95].every((across) => isOnTop(panel, part, across)))
  );
}

function placeOf(buttons: Element): string {
  const { x, y, width, height } = buttons.getBoundingClientRect();
  return [x, y, width, height].map(Math.round).join();
}

/** Decides when a request may be answered: once it has been in sight, with its buttons in one place, for half a second. */
export class AnswerGuard {
  readonly #panel: HTMLElement;
  readonly #buttons: HTMLElement;
  readonly #onChange: (isReady: boolean) => void;
  readonly #listeners = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.check());
  readonly #looking = setInterval(() => this.check(), LOOK_EVERY_MS);
  #painting = 0;
  #settling: ReturnType<typeof setTimeout> | undefined;
  /** Null while the request is out of sight. */
  #place: string | null = null;
  #isReady = false;
  #wasReadyAtPress = false;

  constructor(panel: HTMLElement, buttons: HTMLElement, onChange: (isReady: boolean) => void) {
    this.#panel = panel;
    this.#buttons = buttons;
    this.#onChange = onChange;
    const { signal } = this.#listeners;
    const early = { signal, capture: true };
    for (const type of ['focus', 'resize', 'visibilitychange'])
      addEventListener(type, () => this.#restart(), { signal });
    // A dialog or a menu takes the focus as it opens.
    addEventListener('focusin', () => this.check(), { signal });
    addEventListener('pointerdown', () => (this.#wasReadyAtPress = this.check()), early);
    buttons.addEventListener('click', (event) => this.#onClick(event), early);
    panel.addEventListener('keydown', ignoreHeldKey, early);
    for (const element of [panel, panel.parentElement]) if (element) this.#resizes.observe(element);
    this.check();
  }

  /** Whether the request may be answered at this moment. */
  check(): boolean {
    const place = isInSight(this.#panel, this.#buttons) ? placeOf(this.#buttons) : null;
    if (place !== this.#place) this.#restart(place);
    return this.#isReady;
  }

  dispose(): void {
    this.#listeners.abort();
    this.#resizes.disconnect();
    clearInterval(this.#looking);
    this.#restart(null);
  }

  #restart(place = this.#place): void {
    this.#place = place;
    this.#wasReadyAtPress = false;
    this.#setReady(false);
    clearTimeout(this.#settling);
    cancelAnimationFrame(this.#painting);
    if (place === null) return;
    // The wait counts from the next paint, which on a busy machine may be a while off.
    this.#painting = requestAnimationFrame(() => {
      this.#settling = setTimeout(() => this.#setReady(true), SETTLE_MS);
    });
  }

  #setReady(isReady: boolean): void {
    if (isReady !== this.#isReady) this.#onChange((this.#isReady = isReady));
  }

  #onClick(event: MouseEvent): void {
    const isByPointer = event.detail > 0;
    if (this.check() && (!isByPointer || this.#wasReadyAtPress)) return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** A key that repeats may have gone down before the request was ready. */
function ignoreHeldKey(event: KeyboardEvent): void {
  const isPress = event.key === 'Enter' || (event.key === ' ' && event.target instanceof HTMLButtonElement);
  if (event.repeat && isPress) event.preventDefault();
}
