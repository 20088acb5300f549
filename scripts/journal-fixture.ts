// Stores a journal of the current version, and what it holds, for the migration tests: `npm run journal-fixture`.
import { existsSync, writeFileSync } from 'node:fs';
import { AgentKind, EMPTY_HEAD, reduceHead, SessionID } from '@parley/agent-chat';
import { fixtureEvents } from '../e2e/support/fixtures.ts';
import { Settings } from '../src/preload/settings.ts';
import { toRows } from '../src/main/journal/batch.ts';
import { Database } from '../src/main/journal/database.ts';
import { readContents } from '../src/main/journal/fixtures/contents.ts';
import { MIGRATIONS } from '../src/main/journal/schema.ts';
import { JournalStore } from '../src/main/journal/store.ts';

const path = `src/main/journal/fixtures/version-${MIGRATIONS.length}`;
if (existsSync(`${path}.db`))
  throw new Error(`${path}.db exists. The fixture of a released version never changes.`);

const store = new JournalStore(new Database(`${path}.db`));
store.savePreference('settings', Settings.parse({ theme: 'dark' }));
store.savePreference('trustedFolders', ['/scratch/project']);
for (const [title, events] of fixtureEvents()) {
  const id = SessionID.parse(title);
  const flags = { isUnread: false, isPinned: title === 'text', isArchived: title === 'denied' };
  const summary = {
    id,
    title,
    folder: '/scratch/project',
    agentKind: AgentKind.parse('claude'),
    activity: 'idle',
    updatedAt: 0,
    ...flags,
  } as const;
  store.createChat(summary, JSON.stringify(events.reduce(reduceHead, EMPTY_HEAD)));
  store.append({ ...toRows(events), chatID: id, firstSeq: 1, head: null, summary: null });
  store.saveView(id, { inputDraft: `A draft in ${title}` });
}
writeFileSync(`${path}.json`, JSON.stringify(readContents(store)));
store.close();
