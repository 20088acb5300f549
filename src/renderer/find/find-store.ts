import type { SessionID, TurnID } from '@parley/agent-chat';
import { MAX_QUERY_LENGTH, parseQuery, passageKey, type Query } from '@parley/agent-chat';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import type { Payload } from '../../preload/contract.ts';
import type { FindResult, Match, SearchHit } from '../../preload/found.ts';
import type { OpenChat } from '../chat/open-chat.ts';
import { request } from '../ipc/bridge.ts';
import { reportFailure } from '../ipc/tell.ts';
import { openAsChat } from '../terminal/terminal-actions.ts';
import { showToast } from '../ui/toasts.tsx';
import { showChat, useWorkspace } from '../workspace/store.ts';

/** Where the match is among what the window draws. */
export interface Sought {
  readonly match: Match;
  readonly rowKey: string;
  readonly nthInRow: number;
  /** The keys of all the rows that draw its passage. */
  readonly passageRows: ReadonlySet<string | undefined>;
  /** The card or text inside the row, if there is one. */
  readonly cardKey: string | null;
}

interface FindState {
  /** The chat that the bar is open in. */
  readonly chatID: SessionID | null;
  readonly query: string;
  /** The query that was last answered. */
  readonly answered: Query;
  /** What the matches are in the current match's passage. */
  readonly pattern: RegExp;
  /** Null until the query has been answered. */
  readonly result: FindResult | null;
  /** Where to go. It need not be a match: the outline goes to prompts. */
  readonly destination: Match | null;
  readonly sought: Sought | null;
}

const NO_MATCH = /(?!)/g;
const NOTHING = {
  answered: parseQuery(''),
  pattern: NO_MATCH,
  result: null,
  destination: null,
  sought: null,
};

export const useFind = create<FindState>(() => ({ ...NOTHING, chatID: null, query: '' }));

export const FIND_FIELD_ID = 'find';

let asking: Promise<void> = Promise.resolve();

/** One question at a time, each made when its turn comes, so that quick keys skip queries but never steps. */
function ask(targetOf: (result: FindResult | null) => Payload<'find'>['target']): void {
  const { chatID, query } = useFind.getState();
  const isCurrent = (): boolean => useFind.getState().chatID === chatID && useFind.getState().query === query;
  asking = asking
    .then(async () => {
      if (!chatID || !isCurrent()) return;
      if (query === '') {
        useFind.setState(NOTHING);
        return request('prepareFind', { chatID });
      }
      const result = await request('find', { chatID, query, target: targetOf(useFind.getState().result) });
      const answered = parseQuery(query);
      if (isCurrent())
        useFind.setState({
          result,
          answered,
          pattern: answered.patterns[result.match?.pattern ?? 0] ?? NO_MATCH,
          destination: result.match,
          ...(!result.match && { sought: null }),
        });
    })
    .catch(reportFailure);
}

/** Goes to the first match from where the user is reading or, at the end, to the last. */
export function findText(chat: OpenChat, query: string): void {
  useFind.setState({ chatID: chat.id, query });
  const turnID = chat.store.getState().scrollAnchorAtBottom ? undefined : chat.position?.turnID;
  ask(() => (turnID ? { turnID } : { index: -1 }));
}

export function openFind(chat: OpenChat): void {
  const { chatID, query } = useFind.getState();
  const selected = getSelection()?.toString().trim() ?? '';
  const wanted =
    selected && selected.length <= MAX_QUERY_LENGTH && !selected.includes('\n') ? selected : query;
  if (chatID !== chat.id || wanted !== query) flushSync(() => findText(chat, wanted));
  const field = document.getElementById(FIND_FIELD_ID) as HTMLInputElement | null;
  field?.focus();
  field?.select();
}

export function stepFind(chat: OpenChat, by: 1 | -1): void {
  if (useFind.getState().chatID === chat.id) ask((result) => ({ index: (result?.index ?? 0) + by }));
  else openFind(chat);
}

export function showHit({ chatID, place }: SearchHit, query: string): void {
  showChat(chatID);
  if (!place) return;
  if (useWorkspace.getState().terminals.includes(`agent/${chatID}`))
    showToast({
      text: 'That match is in a chat that is open as a terminal.',
      action: { label: 'Open as Chat', run: () => openAsChat(chatID) },
    });
  useFind.setState({ ...NOTHING, chatID, query });
  ask(() => ({ turnID: place.turnID, passageKey: passageKey(place) }));
}

export function closeFind(): void {
  useFind.setState({ ...NOTHING, chatID: null });
}

export function showTurn(turnID: TurnID): void {
  useFind.setState({
    ...NOTHING,
    chatID: null,
    destination: { turnID, kind: 'prompt', id: '', pattern: 0, nth: 0 },
  });
}

useWorkspace.subscribe(({ shownChatID }, before) => {
  if (shownChatID !== before.shownChatID) closeFind();
});
