import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { ChangedFile } from '../../preload/changes.ts';
import { useChat } from '../chat/context.ts';

export interface Ticks {
  readonly files: readonly ChangedFile[];
  readonly total: number;
  /** All but conflicts, which are only ticked one by one. */
  readonly isAll: boolean;
  has(file: ChangedFile): boolean;
  toggle(file: ChangedFile): void;
  toggleAll(): void;
  /** Stores the ticks as they are, if the user has not changed any yet. */
  keep(): void;
  clear(): void;
}

/** Ticking a conflict marks it resolved, so that tick holds only for the version that the user saw. */
const keyOf = ({ path, isConflicted, stamp }: ChangedFile): string =>
  isConflicted ? `${path}\0${stamp}` : path;

/** The files to commit. Those there at first sight start ticked, and a conflict or a file that appears later does not. */
export function useTicks(uncommitted: readonly ChangedFile[] | null): Ticks {
  const chat = useChat();
  const stored = useStore(chat.view, (view) => view.commitTicks);
  const plain = useMemo(() => uncommitted?.filter((file) => !file.isConflicted) ?? [], [uncommitted]);
  const isClean = uncommitted?.length === 0;
  const [atFirstSight, setAtFirstSight] = useState<readonly string[] | null>(null);
  if (isClean !== (atFirstSight === null)) setAtFirstSight(isClean ? null : plain.map(keyOf));

  useEffect(() => {
    if (isClean && stored) chat.changeView({ commitTicks: null });
  }, [chat, isClean, stored]);

  const keys = useMemo(() => new Set(stored ?? atFirstSight), [stored, atFirstSight]);
  const has = (file: ChangedFile): boolean => keys.has(keyOf(file));
  const files = uncommitted?.filter(has) ?? [];
  const isAll = files.length > 0 && plain.every(has);
  const save = (ticked: readonly ChangedFile[]): void => chat.changeView({ commitTicks: ticked.map(keyOf) });
  return {
    files,
    total: uncommitted?.length ?? 0,
    isAll,
    has,
    toggle: (file) => save(has(file) ? files.filter((other) => other !== file) : [...files, file]),
    toggleAll: () => save(isAll ? [] : [...plain, ...files.filter((file) => file.isConflicted)]),
    keep() {
      if (!stored) save(files);
    },
    clear: () => save([]),
  };
}
