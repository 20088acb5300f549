import Anser from 'anser';
import { type CSSProperties, type ReactNode, useMemo } from 'react';
import styles from './code.module.css';
import { revealInvisible } from './invisible.ts';
import { LineList, type LineListProps } from './line-list.tsx';
import { DisplayLines, type Lines, textsOf } from './lines.ts';

const ESCAPE = '\u001b';
/* oxlint-disable no-control-regex -- escape sequences are what these match */
const STYLE_SEQUENCE = /\u001b\[[\d;]*m/g;
/** Titles, hyperlinks and character sets, which anser would leave as text. */
const OTHER_SEQUENCES = /\u001b\][^\u0007\u001b]*(?:\u0007|\u001b\\)?|\u001b[()][\dA-Z]|\u001b[=>78M]/g;
/* oxlint-enable no-control-regex */
/** How far up a line looks for a colour that is still on. */
const STYLE_LOOK_BACK = 50;

/** The theme's colours stand in for the terminal's, so that output is legible in light and dark. */
const COLOURS: Record<string, string> = {
  red: '--danger',
  green: '--success',
  yellow: '--warning',
  blue: '--accent',
  magenta: '--syntax-keyword',
  cyan: '--syntax-function',
  black: '--muted',
};

export function OutputView({ text, isWhole }: LineListProps & { text: string }): ReactNode {
  const lines = useMemo(() => new DisplayLines(text), [text]);
  return (
    <LineList lines={lines} isWhole={isWhole}>
      {(index) => (
        <div key={index} className={styles.line} data-continues={lines.at(index).continues || undefined}>
          {terminalLine(lines, index)}
        </div>
      )}
    </LineList>
  );
}

function inheritedStyle(lines: Lines, index: number): string {
  const above = textsOf(lines, Math.max(0, index - STYLE_LOOK_BACK), index).findLast((text) =>
    text.includes(`${ESCAPE}[`),
  );
  return above?.match(STYLE_SEQUENCE)?.join('') ?? '';
}

function terminalLine(lines: Lines, index: number): ReactNode {
  // A progress bar redraws its line after a carriage return. Only the last drawing counts.
  const text = inheritedStyle(lines, index) + (lines.at(index)?.text.split('\r').findLast(Boolean) ?? '');
  if (!text.includes(ESCAPE)) return revealInvisible(text);
  return Anser.ansiToJson(text.replace(OTHER_SEQUENCES, ''), { use_classes: true, remove_empty: true }).map(
    ({ content, fg, decorations }, key) => {
      const colour = decorations.includes('dim') ? '--muted' : COLOURS[fg?.replace(/^ansi-(bright-)?/, '')];
      const style: CSSProperties = {
        color: colour && `var(${colour})`,
        fontWeight: decorations.includes('bold') ? 600 : undefined,
        fontStyle: decorations.includes('italic') ? 'italic' : undefined,
        textDecoration: decorations.includes('underline') ? 'underline' : undefined,
      };
      return (
        <span key={key} style={style}>
          {revealInvisible(content)}
        </span>
      );
    },
  );
}
