import { outputText, type ToolOutput } from '@parley/agent-chat';
import { Fragment, useMemo, type ReactNode } from 'react';
import { useChat } from '../chat/context.ts';
import { fileActions } from '../chat/link-actions.ts';
import code from '../code/code.module.css';
import { reveal, revealInvisible, shorten } from '../code/invisible.ts';
import { LineList } from '../code/line-list.tsx';
import { Link } from '../markdown/link.tsx';
import { relativeTo } from '../ui/format.ts';
import styles from './tools.module.css';

const MAX_MATCH_LENGTH = 300;

/** Files and matches, each of which opens at its line. */
export function Places({ places }: { places: NonNullable<ToolOutput['places']> }): ReactNode {
  const { id: chatID, folder } = useChat();
  const lines = useMemo(
    () => places.map((place) => ({ text: outputText({ text: '', places: [place] }) })),
    [places],
  );
  if (places.length === 0) return <p className={styles.remark}>Nothing found.</p>;
  return (
    <LineList lines={lines}>
      {(index) => {
        const { path = '', line = null, text = '' } = places[index] ?? {};
        return (
          <div key={index} className={code.line}>
            <button type="button" className={styles.place} {...fileActions(() => ({ chatID, path, line }))}>
              {reveal(relativeTo(folder, path))}
              {line && `:${line}`}
            </button>{' '}
            {revealInvisible(shorten(text.trim(), MAX_MATCH_LENGTH))}
          </div>
        );
      }}
    </LineList>
  );
}

export function Links({ links }: { links: NonNullable<ToolOutput['links']> }): ReactNode {
  return (
    <ul className={styles.links}>
      {links.map(({ title, url }, index) => (
        <li key={index}>
          <Link href={url}>{revealInvisible(title || url)}</Link> <small>{URL.parse(url)?.hostname}</small>
        </li>
      ))}
    </ul>
  );
}

export function Answers({ answers }: { answers: NonNullable<ToolOutput['answers']> }): ReactNode {
  return (
    <dl className={styles.answers}>
      {Object.entries(answers).map(([question, answer]) => (
        <Fragment key={question}>
          <dt>{reveal(question)}</dt>
          <dd>{reveal(answer)}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
