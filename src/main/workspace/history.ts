import type { Workspace as WorkspaceState } from '../../preload/contract.ts';
import { toAssistantError } from '@parley/agent-chat';
import type { Progress } from '../../preload/contract.ts';
import { Library, type LibraryDependencies } from '../library/library.ts';
import { Search, type SearchDependencies } from '../search/search.ts';

/** A turn that has ended is indexed this much later, unless a search needs it first. */
const INDEX_AFTER_MS = 30_000;
/** Progress is shown this often. */
const PROGRESS_MS = 200;

export interface HistoryDependencies extends LibraryDependencies {
  readonly search: SearchDependencies;
  readonly changed: (change: Partial<WorkspaceState>) => void;
  readonly toast: (text: string) => void;
}

/** The library and the search, and what makes each of them go to work. */
export function openHistory({
  search: searchDependencies,
  changed,
  toast,
  ...dependencies
}: HistoryDependencies): { library: Library; search: Search } {
  const [library, search] = [new Library(dependencies), new Search(searchDependencies)];
  let [timer, hasIndexed, hasFailed, indexVersion] = [
    undefined as NodeJS.Timeout | undefined,
    false,
    false,
    0,
  ];

  function reportAs(name: 'importProgress' | 'indexProgress'): (progress: Progress | null) => void {
    let shownAt = 0;
    return (progress) => {
      if (progress ? Date.now() - shownAt < PROGRESS_MS : shownAt === 0) return;
      shownAt = progress ? Date.now() : 0;
      changed({ [name]: progress });
      if (!progress && name === 'importProgress') void search.update();
    };
  }

  library.on('progress', reportAs('importProgress'));
  library.on('idle', () => {
    if (!hasIndexed) void search.update();
    hasIndexed = true;
  });
  library.on('failed', (error) => {
    searchDependencies.logError(error);
    // What fails one file, such as a full disk, may fail them all.
    if (!hasFailed) toast(toAssistantError(error).message);
    hasFailed = true;
  });
  search.on('progress', reportAs('indexProgress'));
  search.on('indexed', () => changed({ indexVersion: ++indexVersion }));
  dependencies.chats.on('changed', () => {
    clearTimeout(timer);
    timer = setTimeout(() => void search.update(), INDEX_AFTER_MS).unref();
  });
  return { library, search };
}
