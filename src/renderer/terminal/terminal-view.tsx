import { isMac } from '../ipc/bridge.ts';
import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import { useEffect, useRef, type ReactNode } from 'react';
import { COMMANDS } from '../../preload/commands.ts';
import { SCROLLBACK_LINES, type TerminalID } from '../../preload/terminal.ts';
import { matchesShortcut } from '../commands/shortcuts.ts';
import { onPush } from '../ipc/bridge.ts';
import { tell } from '../ipc/tell.ts';
import { onSchemeChange } from '../ui/colour-scheme.ts';
import { useWorkspace } from '../workspace/store.ts';
import '@xterm/xterm/css/xterm.css';
import styles from './terminal.module.css';

const openLink = (_: MouseEvent, url: string): void => tell('openLink', { url });

function themeOf(element: Element): Terminal['options']['theme'] {
  const { backgroundColor: background, color: foreground } = getComputedStyle(element);
  return {
    background,
    foreground,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: '#4d90fe55',
  };
}

/** Outside macOS, Ctrl and a letter is the program's, except the shortcut that hides the shell. */
function isForProgram(event: globalThis.KeyboardEvent, terminal: Terminal, id: TerminalID): boolean {
  if (isMac || !event.ctrlKey) return true;
  if (event.shiftKey && event.code === 'KeyC') void navigator.clipboard.writeText(terminal.getSelection());
  return (
    !event.shiftKey && !(id.startsWith('shell/') && matchesShortcut(event, COMMANDS.toggleShell.shortcut))
  );
}

/** A view of a program that main runs. It can go and come back, and the program goes on. */
export default function TerminalView({ id }: { id: TerminalID }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const textSize = useWorkspace(({ settings }) => settings.textSize);

  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: getComputedStyle(element).fontFamily,
      fontSize: textSize - 1,
      lineHeight: 1.1,
      minimumContrastRatio: 4.5,
      scrollback: SCROLLBACK_LINES,
      theme: themeOf(element),
      linkHandler: { activate: openLink },
    });
    const fit = new FitAddon();
    for (const addon of [fit, new Unicode11Addon(), new WebLinksAddon(openLink)]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = '11';
    terminal.attachCustomKeyEventHandler((event) => isForProgram(event, terminal, id));
    terminal.open(element);
    fit.fit();
    terminal.focus();

    let isAttached = false;
    const stopListening = onPush((push) => {
      if (push.type !== 'terminalOutput' || push.id !== id || !(isAttached ||= push.isWhole)) return;
      terminal.write(push.data, () => push.isWhole || tell('terminalDrawn', { id, bytes: push.data.length }));
    });
    terminal.onData((text) => tell('writeTerminal', { id, text }));
    terminal.onResize(({ cols: columns, rows }) => tell('resizeTerminal', { id, columns, rows }));
    tell('attachTerminal', { id, columns: terminal.cols, rows: terminal.rows });

    const observer = new ResizeObserver(() => fit.fit());
    observer.observe(element);
    const stopFollowingScheme = onSchemeChange(() => (terminal.options.theme = themeOf(element)));
    return () => {
      observer.disconnect();
      stopFollowingScheme();
      stopListening();
      tell('detachTerminal', { id });
      terminal.dispose();
    };
  }, [id, textSize]);

  return (
    <div className={styles.frame}>
      <div ref={box} className={styles.terminal} />
    </div>
  );
}
