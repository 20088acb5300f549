import { createContext, type ReactNode, use, useCallback, useEffect, useState } from 'react';
import styles from '../markdown.module.css';
import { typeset, type Typesetting } from './typeset.ts';

/** Off for text that the user judges a call by, since TeX can hide words. */
export const TypesetsMaths = createContext(true);

const MAX_REMEMBERED = 1000;

/** So that a row that scrolls back into view has its full height at once. */
const remembered = new Map<string, { readonly promise: Promise<Typesetting>; result?: Typesetting }>();

function useTypesetting(source: string, isDisplay: boolean, isWanted: boolean): Typesetting | undefined {
  const key = `${isDisplay}${source}`;
  const [latest, setLatest] = useState({ key, result: remembered.get(key)?.result });
  useEffect(() => {
    if (!isWanted) return undefined;
    const entry = remembered.get(key) ?? { promise: typeset(source.slice(2, -2), isDisplay) };
    remembered.set(key, entry);
    if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value ?? '');
    let isCurrent = true;
    void entry.promise.then((result) => {
      entry.result = result;
      if (isCurrent) setLatest((known) => (known.result === result ? known : { key, result }));
    });
    return () => void (isCurrent = false);
  }, [key, source, isDisplay, isWanted]);
  return isWanted && latest.key === key ? latest.result : undefined;
}

/** TeX with its delimiters. It shows as written until it is whole, and if it cannot be typeset. */
export function Formula({
  source,
  isDisplay = false,
  isOpen = false,
}: {
  source: string;
  isDisplay?: boolean;
  isOpen?: boolean;
}): ReactNode {
  const result = useTypesetting(source, isDisplay, use(TypesetsMaths) && !isOpen);
  if (result && 'mathML' in result) return <Typeset mathML={result.mathML} source={source} />;
  return (
    <span className={styles.formula} title={result && `This formula cannot be typeset. ${result.error}`}>
      {source}
    </span>
  );
}

function Typeset({ mathML, source }: { mathML: string; source: string }): ReactNode {
  const fill = useCallback(
    (element: HTMLElement | null) =>
      element?.replaceChildren(
        ...new DOMParser().parseFromString(mathML, 'text/html').querySelectorAll('body > math'),
      ),
    [mathML],
  );
  return <span ref={fill} className={styles.formula} title={source} data-tex={source} />;
}
