const FILE_PATH = /"file_path"\s*:\s*("(?:[^"\\]|\\["\\/]|\\u[\da-f]{4})*")/i;
/** The path comes first, so there is no need to keep or search the rest. */
const MAX_PREFIX_LENGTH = 4096;

/** Follows a file tool's input as its JSON streams, at a cost that follows each piece. */
export class PartialInput {
  path: string | null = null;
  lineCount = 0;
  #prefix = '';
  #pendingEscape = '';

  /** Returns whether the path or the count of lines has changed. */
  add(json: string): boolean {
    const before = [this.path, this.lineCount];
    if (this.path === null && this.#prefix.length < MAX_PREFIX_LENGTH) {
      const quoted = FILE_PATH.exec((this.#prefix += json))?.[1];
      // oxlint-disable-next-line no-control-regex -- JSON allows none of these in a string
      if (quoted && !/[\u0000-\u001f]/.test(quoted)) this.path = String(JSON.parse(quoted));
    }
    const text = this.#pendingEscape + json;
    this.#pendingEscape = '';
    for (const [escape] of text.matchAll(/\\[^]?/g)) {
      if (escape === '\\n') this.lineCount++;
      else if (escape === '\\') this.#pendingEscape = escape;
    }
    return this.path !== before[0] || this.lineCount !== before[1];
  }
}
