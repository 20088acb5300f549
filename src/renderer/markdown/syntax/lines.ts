import type { StateBlock } from 'markdown-it';

export type BlockRule = (state: StateBlock, line: number, endLine: number, isProbe: boolean) => boolean;

/** A line without the marks and indentation of its containers. */
export const lineAt = ({ src, bMarks, tShift, eMarks }: StateBlock, line: number): string =>
  src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line]);

/** Negative for a line that is outside the current container. */
export const indentAt = ({ sCount, blkIndent }: StateBlock, line: number): number =>
  (sCount[line] ?? 0) - blkIndent;

export const canStartBlock = (state: StateBlock, line: number): boolean => indentAt(state, line) < 4;

export const startOfLine = ({ eMarks }: StateBlock, line: number): number => (eMarks[line - 1] ?? -1) + 1;

/** Whether more text may yet come at this line. */
export const isGrowingAt = (state: StateBlock, line: number): boolean =>
  state.env.isGrowing === true && line >= state.eMarks.length - 1;
