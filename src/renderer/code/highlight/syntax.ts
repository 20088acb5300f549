/** A run's colour is its index here, and zero is the text's own. */
export const SYNTAX_ROLES = [
  'plain',
  'keyword',
  'string',
  'comment',
  'constant',
  'function',
  'parameter',
  'inserted',
  'deleted',
] as const;

/** A line's colours as pairs: a length, then an index into `SYNTAX_ROLES`. */
export type Runs = readonly number[];

export interface Highlighter {
  /** Colours `lines`, going on from the document's last ones, and then `partial`, which may yet grow. */
  highlight(
    documentID: number,
    language: string,
    lines: readonly string[],
    partial: string | null,
  ): Promise<Runs[]>;
  forget(documentID: number): void;
}
