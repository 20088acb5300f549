import { createContext, type ReactNode, use, useEffect, useMemo, useState } from 'react';
import styles from './markdown.module.css';
import type { typeset } from './typeset.ts';

/** Off for text that the user judges a call by, since TeX can hide words. */
export const TypesetsMaths = createContext(true);

let loaded: { typeset: typeof typeset } | undefined;

function useTypesetter(isWanted: boolean): typeof loaded {
  const [typesetter, setTypesetter] = useState(loaded);
  useEffect(() => {
    if (isWanted && !typesetter)
      void import('./typeset.ts').then((module) => setTypesetter((loaded = module)));
  }, [isWanted, typesetter]);
  return isWanted ? typesetter : undefined;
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
  const typesetter = useTypesetter(use(TypesetsMaths));
  const result = useMemo(() => {
    if (!typesetter || isOpen) return undefined;
    const box = document.createElement('span');
    const problem = typesetter.typeset(source.slice(2, -2), isDisplay, box);
    return { problem, fill: (element: HTMLElement | null) => element?.replaceChildren(box) };
  }, [typesetter, source, isDisplay, isOpen]);

  if (result && result.problem === null)
    return (
      <span key="typeset" ref={result.fill} className={styles.formula} title={source} data-tex={source} />
    );
  return (
    <span className={styles.formula} title={result && `This formula cannot be typeset. ${result.problem}`}>
      {source}
    </span>
  );
}
