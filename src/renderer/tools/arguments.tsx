import type { JSONValue } from '@parley/agent-chat';
import { Fragment, type ReactNode } from 'react';
import { CodeView } from '../code/code-view.tsx';
import { reveal } from '../code/invisible.ts';
import { useSoughtNth } from '../find/passage.tsx';
import styles from './tools.module.css';

/** A longer value goes under its name, where it can fold. */
const MAX_INLINE_LENGTH = 200;

function asJSON(value: JSONValue): string {
  const compact = JSON.stringify(value);
  return compact.length <= 60 ? compact : JSON.stringify(value, null, 2);
}

export const entriesOf = (input: JSONValue): [name: string, value: JSONValue][] =>
  input !== null && typeof input === 'object' && !Array.isArray(input)
    ? Object.entries(input)
    : [['input', input]];

/** Any tool's input as names and values, with strings shown as themselves. */
export function Arguments({ input, isWhole }: { input: JSONValue; isWhole?: boolean }): ReactNode {
  const entries = entriesOf(input);
  const nth = useSoughtNth();
  if (entries.length === 0) return <p className={styles.remark}>No input.</p>;
  return (
    <dl className={styles.arguments} data-sought={nth}>
      {entries.map(([name, value]) => {
        const text = reveal(typeof value === 'string' ? value : asJSON(value));
        const isBlock = text.length > MAX_INLINE_LENGTH || text.includes('\n');
        return (
          <Fragment key={name}>
            <dt>{reveal(name)}</dt>
            <dd data-block={isBlock}>
              {isBlock ? (
                <CodeView
                  text={text}
                  language={typeof value === 'string' ? 'text' : 'json'}
                  isWhole={isWhole}
                />
              ) : (
                text
              )}
            </dd>
          </Fragment>
        );
      })}
    </dl>
  );
}
