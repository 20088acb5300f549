import { parseQuery } from '@parley/agent-chat';
import { useEffect, useMemo, type ReactNode } from 'react';
import { create } from 'zustand';
import { projectOf } from '../../preload/folders.ts';
import { HIT_KINDS, type HitKind } from '../../preload/found.ts';
import { tell } from '../ipc/tell.ts';
import { baseName, countOf, formatTime } from '../ui/format.ts';
import { byRecency, titleOf } from '../workspace/chat-order.ts';
import { closeDialog } from '../workspace/panels.ts';
import { useWorkspace } from '../workspace/store.ts';
import { showHit } from './find-store.ts';
import styles from './find.module.css';
import { Marked } from './marked.tsx';
import { Picker } from './picker.tsx';
import { useSearch } from './use-search.ts';
import layout from '../ui/layout.module.css';

const KINDS: Record<HitKind, string> = {
  title: 'Title',
  prompt: 'Prompt',
  reply: 'Reply',
  thinking: 'Thinking',
  tool: 'Tool call',
  output: 'Tool output',
  diff: 'Diff',
};

/** Outlives the dialog, so that the user can come back for the next hit. */
const useQuestion = create(() => ({
  query: '',
  kind: null as HitKind | null,
  folder: null as string | null,
}));

export function SearchDialog(): ReactNode {
  const question = useQuestion();
  const { chats, importProgress, indexProgress } = useWorkspace();
  const byID = useMemo(() => new Map(chats.map((chat) => [chat.id, chat])), [chats]);
  const folders = useMemo(() => [...new Set(byRecency(chats).map(projectOf))], [chats]);
  const results = useSearch(question);
  const answered = useMemo(() => parseQuery(results?.query ?? ''), [results?.query]);
  const hits = results?.hits.filter(({ chatID }) => byID.has(chatID)) ?? [];
  useEffect(() => tell('prepareSearch', {}), []);

  const found =
    results &&
    {
      searching: 'Searching…',
      more: `The first ${countOf(hits.length, 'result')}`,
      done: hits.length === 0 ? 'No results' : countOf(hits.length, 'result'),
    }[results.state];
  const isIncomplete = importProgress ?? indexProgress ?? results?.isIndexBehind;
  const caveat = isIncomplete && 'Some chats are still being indexed';

  const filters = (
    <>
      <select
        aria-label="Project"
        value={question.folder ?? ''}
        onChange={({ target }) => useQuestion.setState({ folder: target.value || null })}
      >
        <option value="">All projects</option>
        {folders.map((folder) => (
          <option key={folder} value={folder}>
            {baseName(folder)}
          </option>
        ))}
      </select>
      <select
        aria-label="Kind"
        value={question.kind ?? ''}
        onChange={({ target }) => useQuestion.setState({ kind: (target.value || null) as HitKind | null })}
      >
        <option value="">All kinds</option>
        {HIT_KINDS.map((kind) => (
          <option key={kind} value={kind}>
            {KINDS[kind]}
          </option>
        ))}
      </select>
    </>
  );

  return (
    <Picker
      title="Search all chats"
      query={question.query}
      onQuery={(query) => useQuestion.setState({ query })}
      items={hits}
      filters={filters}
      status={[found ?? 'Prompts, replies, titles and tool output. Put a phrase in quotes.', caveat]
        .filter(Boolean)
        .join(' · ')}
      onChoose={(hit) => showHit(hit, results?.query ?? '')}
      onNearEnd={results?.loadMore}
      onClose={() => closeDialog('search')}
    >
      {({ chatID, place, at, snippet }) => {
        const chat = byID.get(chatID);
        return (
          <>
            <div className={styles.line}>
              <strong className={layout.truncated}>
                {chat && <Marked text={titleOf(chat)} query={answered} />}
              </strong>{' '}
              <small>
                {[KINDS[place?.kind ?? 'title'], chat && baseName(chat.folder), at && formatTime(at)]
                  .filter(Boolean)
                  .join(' · ')}
              </small>
            </div>
            {place && (
              <div className={styles.snippet}>
                <Marked text={snippet} query={answered} />
              </div>
            )}
          </>
        );
      }}
    </Picker>
  );
}
