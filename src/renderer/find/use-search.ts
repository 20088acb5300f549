import { useEffect, useState } from 'react';
import type { Payload } from '../../preload/contract.ts';
import type { SearchCursor, SearchHit } from '../../preload/found.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { useWorkspace } from '../workspace/store.ts';

const HITS_AT_A_TIME = 50;

type Asked = Omit<Payload<'search'>, 'cursor' | 'count'>;

export interface Results {
  readonly query: string;
  readonly hits: readonly SearchHit[];
  readonly state: 'searching' | 'more' | 'done';
  readonly isIndexBehind: boolean;
  readonly loadMore: () => void;
}

/** Asks page by page until there are enough hits, and stops asking as soon as the question changes. */
export function useSearch({ query, kind, folder }: Asked): Results | null {
  const indexVersion = useWorkspace((workspace) => workspace.indexVersion);
  const [results, setResults] = useState<Results | null>(null);

  if (query.trim() === '' && results) setResults(null);

  useEffect(() => {
    const hits = new Map<string, SearchHit>();
    let [isCurrent, isLoading] = [query.trim() !== '', false];
    let cursor: SearchCursor | null = null;
    let isIndexBehind = false;

    async function load(): Promise<void> {
      const wanted = hits.size + HITS_AT_A_TIME;
      for (isLoading = true; isLoading && isCurrent;) {
        const page = await request('search', { query, kind, folder, cursor, count: wanted - hits.size });
        if (!isCurrent) return;
        for (const hit of page.hits) hits.set(hit.key, hit);
        ({ cursor } = page);
        isIndexBehind ||= page.isIndexBehind;
        isLoading = cursor !== null && hits.size < wanted;
        setResults({
          query,
          hits: [...hits.values()],
          state: isLoading ? 'searching' : cursor === null ? 'done' : 'more',
          isIndexBehind,
          loadMore,
        });
      }
    }

    function loadMore(): void {
      if (!isLoading && cursor !== null) load().catch(reportFailure);
    }

    load().catch(reportFailure);
    return () => void (isCurrent = false);
  }, [query, kind, folder, indexVersion]);

  return results;
}
