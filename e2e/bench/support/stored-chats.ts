import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { AgentKind, type AgentStreamEvent, EMPTY_HEAD, reduceHead, SessionID } from '@parley/agent-chat';
import { toRows } from '../../../src/main/journal/batch.ts';
import { Database } from '../../../src/main/journal/database.ts';
import { JournalStore } from '../../../src/main/journal/store.ts';
import type { Scratch } from '../../support/scratch.ts';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** Works on the journal of a Parley that is not running. */
export function withJournal<Result>(scratch: Scratch, work: (store: JournalStore) => Result): Result {
  const store = new JournalStore(new Database(join(scratch.data, 'journal.db')));
  try {
    return work(store);
  } finally {
    store.close();
  }
}

/** Stores a chat made of copies of real events, each with ids of its own. `edit` may change a copy's JSON. */
export function storeCopies(
  store: JournalStore,
  scratch: Scratch,
  title: string,
  json: string,
  copies: number,
  edit = (text: string, _copy: number) => text,
): void {
  const id = SessionID.parse(randomUUID());
  const flags = { activity: 'idle', isUnread: false, isPinned: false, isArchived: false } as const;
  store.createChat(
    {
      id,
      title,
      folder: scratch.project,
      agentKind: AgentKind.parse('claude'),
      updatedAt: Date.now(),
      ...flags,
    },
    '{}',
  );
  let [head, firstSeq] = [EMPTY_HEAD, 1];
  for (let copy = 0; copy < copies; copy++) {
    const events = JSON.parse(
      edit(json, copy).replace(UUID, (uuid) => String(copy).padStart(8, '0') + uuid.slice(8)),
    ) as AgentStreamEvent[];
    // The agent has no such session, so the next prompt starts a fresh one.
    head = { ...events.reduce(reduceHead, head), sessionInit: null, costUSD: null };
    store.append({
      ...toRows(events),
      chatID: id,
      firstSeq,
      head: { json: JSON.stringify(head), isLive: false },
      summary: null,
    });
    firstSeq += events.length;
  }
}
