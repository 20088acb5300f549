const MAX_STEPS = 200;
/** A pause this long ends a run of typing. */
const PAUSE_MS = 2000;

export interface FieldState {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface Edit {
  /** As an `InputEvent` names it. Empty for a change that Parley made. */
  readonly inputType: string;
  readonly at: number;
  readonly before: FieldState;
  readonly caretAfter: number;
}

const TYPING = /^(insertText|insertLineBreak|insertCompositionText)$/;
const ERASING = /^deleteContent(Backward|Forward)$/;

function continuesRun(last: Edit, { inputType, at, before }: Edit, isComposing: boolean): boolean {
  if (isComposing) return true;
  const isSameKind = [TYPING, ERASING].some((kind) => kind.test(last.inputType) && kind.test(inputType));
  return (
    isSameKind && at - last.at < PAUSE_MS && before.start === before.end && before.end === last.caretAfter
  );
}

/** A text field's earlier states, one for each run of typing or erasing and each other change. */
export class UndoStack {
  readonly #undone: FieldState[] = [];
  readonly #done: FieldState[] = [];
  #last: Edit | null = null;

  /** `isComposing` is for an edit that revises an input method's unfinished text. */
  record(edit: Edit, isComposing = false): void {
    if (!this.#last || !continuesRun(this.#last, edit, isComposing)) this.#done.push(edit.before);
    if (this.#done.length > MAX_STEPS) this.#done.shift();
    this.#undone.length = 0;
    this.#last = edit;
  }

  /** Returns the state to show in place of the current one, if there is any. */
  step(direction: 'undo' | 'redo', current: FieldState): FieldState | undefined {
    const [from, to] = direction === 'undo' ? [this.#done, this.#undone] : [this.#undone, this.#done];
    const state = from.pop();
    if (state) to.push(current);
    this.#last = null;
    return state;
  }
}
