import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { CodeView } from '../code/code-view.tsx';
import { Frame } from '../code/frame.tsx';
import markdown from '../markdown/markdown.module.css';
import { CopyButton } from '../ui/button.tsx';
import { darkScheme, onSchemeChange } from '../ui/colour-scheme.ts';
import styles from './diagram.module.css';
import { draw } from './draw.ts';
import type { Drawing } from './messages.ts';

const MAX_REMEMBERED = 50;

/** So that a row that scrolls back into view has its full height at once. */
const drawings = new Map<string, Drawing>();

function useDrawing(source: string): Drawing | undefined {
  const isDark = useSyncExternalStore(onSchemeChange, () => darkScheme.matches);
  const key = `${isDark}\n${source}`;
  const [latest, setLatest] = useState<Drawing>();
  useEffect(() => {
    if (drawings.has(key)) return;
    void draw({ source, isDark }).then((drawing) => {
      if (drawings.size >= MAX_REMEMBERED) drawings.delete(drawings.keys().next().value ?? '');
      drawings.set(key, drawing);
      setLatest(drawing);
    });
  }, [key, source, isDark]);
  return drawings.get(key) ?? latest;
}

/** A Mermaid diagram, shown as an image so that nothing in it can run, link or load. */
export function Diagram({ source }: { source: string }): ReactNode {
  const drawing = useDrawing(source);
  const [showsSource, setShowsSource] = useState(false);
  const picture = drawing && 'svg' in drawing ? drawing : null;
  return (
    <Frame>
      <div className={styles.diagram}>
        <div className={markdown.codeHeader}>
          <span>mermaid</span>
          {picture && (
            <button type="button" className={styles.toggle} onClick={() => setShowsSource(!showsSource)}>
              {showsSource ? 'Show diagram' : 'Show source'}
            </button>
          )}
          <CopyButton label="Copy code" getText={() => source} />
        </div>
        {picture && !showsSource ? (
          <img
            className={styles.picture}
            alt="Diagram"
            width={picture.width || undefined}
            height={picture.height || undefined}
            src={`data:image/svg+xml,${encodeURIComponent(picture.svg.toWellFormed())}`}
          />
        ) : (
          <CodeView text={source} language="mermaid" isWhole />
        )}
        {drawing && 'error' in drawing && (
          <p className={styles.error}>This diagram cannot be drawn. {drawing.error.split('\n')[0]}</p>
        )}
      </div>
    </Frame>
  );
}
