import { createHash } from 'node:crypto';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { EMPTY_HEAD, MAX_INLINE_OUTPUT, replayContent } from '@parley/agent-chat';
import { emptyChat, sample, sampleTurns, TestStore } from '@parley/agent-chat/testing';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { RowBuilder } from '../../renderer/transcript/row-builder.ts';
import { toRows } from './batch.ts';
import { Database } from './database.ts';
import { readContents } from './fixtures/contents.ts';
import { PAGE_SIZE } from './pages.ts';
import { MIGRATIONS } from './schema.ts';
import { JournalStore } from './store.ts';

let folder, path;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'parley-journal-'));
  path = join(folder, 'journal.db');
});
afterEach(() => rmSync(folder, { recursive: true }));

function open(...chatIDs) {
  const database = new Database(path);
  const store = new JournalStore(database);
  for (const id of chatIDs) store.createChat({ id, title: id }, JSON.stringify(EMPTY_HEAD));
  const append = (chatID, events, more) =>
    store.append({
      ...toRows(events),
      chatID,
      firstSeq: store.head(chatID).seq + 1,
      head: null,
      summary: null,
      ...more,
    });
  return { database, store, append };
}
const eventsOf = (page) => JSON.parse(page.events);
const digest = () => createHash('sha256').update(readFileSync(path)).digest('hex');

describe('pages', () => {
  test('from the end back to the start are every event once, late ones with their own turn', () => {
    const { store, append } = open('chat');
    const turns = sampleTurns(600);
    const late = sample('notice', { turnID: 'old-0' });
    append('chat', [...turns, late]);

    const pages = [store.snapshot('chat')];
    while (pages[0].hasEarlierTurns ?? pages[0].hasMore)
      pages.unshift(store.pageBeside('chat', eventsOf(pages[0])[0].turnID, 'earlier'));
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.flatMap(eventsOf).filter(({ type }) => type !== 'notice')).toEqual(turns);
    expect(eventsOf(pages[0])).toContainEqual(late);

    const forward = [store.snapshot('chat', 'start')];
    while (forward.at(-1).hasLaterTurns ?? forward.at(-1).hasMore)
      forward.push(store.pageBeside('chat', eventsOf(forward.at(-1)).at(-1).turnID, 'later'));
    expect(forward.flatMap(eventsOf)).toEqual(pages.flatMap(eventsOf));
  });

  test('a very long turn comes a page at a time, and joins up as if replayed whole', () => {
    const call = fc.record({
      kind: fc.constantFrom('read', 'read', 'execute', 'subagent'),
      size: fc.constantFrom(0, 10, 30_000),
      // How many replies later it ends. A call that outlasts them all is settled by the turn's end.
      delay: fc.nat(12),
    });
    let cuts = 0;
    fc.assert(
      fc.property(fc.array(call, { minLength: 30, maxLength: 90 }), fc.uuid(), (calls, chatID) => {
        const { store, append } = open(chatID);
        const steps = calls.map(() => []);
        for (const [index, { kind, size, delay }] of calls.entries()) {
          const [id, messageID] = [`call-${index}`, `reply-${index}`];
          const child = { id: `child-${index}`, parentToolUseID: id };
          steps[index].unshift(
            sample('messageStarted', { id: messageID }),
            sample('toolCallStarted', { id, messageID, kind }),
            sample('messageCompleted', { id: messageID }),
            ...(size === 10 ? [sample('notice')] : []),
          );
          steps[index + delay]?.push(
            ...(kind === 'subagent'
              ? [sample('messageStarted', child), sample('textDelta', { messageID: child.id })]
              : []),
            sample('toolCallCompleted', { id, output: { text: 'x'.repeat(size) } }),
          );
        }
        const opening = [sample('turnStarted'), sample('userMessage'), sample('sessionInit')];
        const events = [
          ...sampleTurns(2),
          ...opening,
          ...steps.flat(),
          sample('sessionEnd'),
          ...sampleTurns(1, 'new'),
        ];
        append(chatID, events);

        const [chat, builder] = [new TestStore(emptyChat()), new RowBuilder()];
        const pageOf = (page) => ({ ...page, events: eventsOf(page), isCut: page.cut !== null });
        let page = store.snapshot(chatID);
        builder.update(chat.send({ ...pageOf(page), type: '_attached', head: EMPTY_HEAD }));
        while (chat.state.hasEarlierTurns) {
          expect(page.events.length).toBeLessThan(4 * PAGE_SIZE);
          cuts += Number(page.cut !== null);
          page = store.pageBeside(chatID, chat.state.turns.at(0).id, 'earlier', page.cut);
          builder.update(chat.send({ ...pageOf(page), type: '_turnsLoaded', side: 'earlier' }));
        }
        const whole = replayContent(events);
        const byID = (array) => Object.fromEntries([...array].map((each) => [each.id, JSON.stringify(each)]));
        for (const part of ['turns', 'transcript', 'toolCalls'])
          expect(byID(chat.state[part])).toEqual(byID(whole[part]));
        expect(builder.update(chat.state).toJS()).toEqual(new RowBuilder().update(whole).toJS());
        store.close();
      }),
      { seed: 5, numRuns: 25, endOnFailure: true },
    );
    expect(cuts).toBeGreaterThan(25);
  });

  test('a snapshot is of where the user was reading, and no more than a page', () => {
    const { store, append } = open('chat');
    append('chat', sampleTurns(600));
    store.saveView('chat', { position: { turnID: 'old-7', rowKey: 'row', offset: 3 } });
    expect(eventsOf(store.snapshot('chat')).map(({ turnID }) => turnID)).toContain('old-7');
    expect(store.snapshot('chat')).toMatchObject({ hasEarlierTurns: true, hasLaterTurns: true });
  });
});

test('a batch that would leave a gap is refused', () => {
  expect(() => open('chat').append('chat', sampleTurns(1), { firstSeq: 2 })).toThrow('cannot follow');
});

test('output over the inline limit is kept whole, apart from its event', () => {
  const { store, append } = open('chat');
  const text = `${'x'.repeat(MAX_INLINE_OUTPUT)}end`;
  append('chat', [sample('turnStarted'), sample('toolCallCompleted', { output: { text } })]);
  const { output } = eventsOf(store.snapshot('chat'))[1];
  expect([output.text.length, output.overflow]).toEqual([MAX_INLINE_OUTPUT, { type: 'stored' }]);
  expect(store.body('chat', 'call').text === text).toBe(true);
});

test('a full disk says so, loses nothing that was stored, and takes the batch once there is room', () => {
  const { database, store, append } = open('chat');
  const [first, second] = [sampleTurns(5, 'first'), sampleTurns(100, 'second')];
  append('chat', first);
  database.exec('PRAGMA max_page_count = 1');
  expect(() => append('chat', second)).toThrow('The disk is full.');
  expect(eventsOf(open().store.snapshot('chat'))).toEqual(first);

  database.exec('PRAGMA max_page_count = 1000000');
  append('chat', second);
  expect(eventsOf(store.snapshot('chat'))).toEqual([...first, ...second]);
});

test('an erased chat leaves no text in any file, however chats were interleaved', () => {
  const writes = fc.array(fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 400 })), {
    minLength: 300,
    maxLength: 600,
  });
  fc.assert(
    fc.property(writes, (steps) => {
      for (const file of readdirSync(folder)) rmSync(join(folder, file));
      const ids = ['chat0', 'chat1', 'chat2', 'chat3'];
      const { store, append } = open(...ids);
      const secret = (id) => `secret-of-${id} `;
      for (const [index, length] of steps) {
        const [id, text] = [
          ids[index],
          secret(ids[index]).repeat(length % 7 === 0 ? length : 1 + (length % 9)),
        ];
        const output = { text: '', overflow: { type: 'file', path: text } };
        append(id, [sample('textDelta', { text }), sample('toolCallCompleted', { output })], {
          summary: { id, title: text.slice(0, 200) },
          head: { json: JSON.stringify(text), isLive: false },
        });
        store.saveView(id, { inputDraft: text });
      }
      const isOnDisk = (id) =>
        readdirSync(folder).some((file) => readFileSync(join(folder, file)).includes(secret(id)));
      for (const id of ids) {
        expect(isOnDisk(id)).toBe(true);
        store.markDeleted(id, true);
        store.erase(id);
        expect(isOnDisk(id)).toBe(false);
      }
      store.close();
    }),
    { seed: 4, numRuns: 12, endOnFailure: true },
  );
});

test('closing takes back the space of erased chats, and keeps the others whole', () => {
  const { store, append } = open('gone', 'kept');
  append('gone', sampleTurns(1000));
  append('kept', sampleTurns(3));
  store.markDeleted('gone', true);
  store.erase('gone');
  const before = readFileSync(path).length;
  store.close();
  expect(readFileSync(path).length).toBeLessThan(before / 4);
  expect(eventsOf(open().store.snapshot('kept'))).toEqual(sampleTurns(3));
});

describe('a file is refused, and left exactly as it was,', () => {
  const overwrite = (offset) => () =>
    writeFileSync(path, readFileSync(path).fill(0xab, offset, offset + 8192));
  const run = (sql) => () => {
    const connection = new DatabaseSync(path);
    connection.exec(sql);
    connection.close();
  };
  test.each([
    ['if it is newer', run('PRAGMA user_version = 99'), /newer version of Parley/],
    ['if it is another program’s', run('PRAGMA application_id = 7'), /not a Parley database/],
    ['if its header is damaged', overwrite(0), /damaged/],
    ['if its middle is damaged', overwrite(90_000), /damaged/],
    ['if it was cut short', () => writeFileSync(path, readFileSync(path).subarray(0, 70_000)), /damaged/],
  ])('%s', (_, spoil, message) => {
    const { store, append } = open('chat');
    append('chat', sampleTurns(200));
    store.close();
    spoil();
    const before = digest();
    expect(() => new Database(path)).toThrow(message);
    expect(digest()).toBe(before);
  });
});

describe.each(MIGRATIONS.map((_, index) => index + 1))('the stored fixture of version %i', (version) => {
  const fixture = (extension) => new URL(`fixtures/version-${version}.${extension}`, import.meta.url);
  const contents = (database) => readContents(new JournalStore(database));
  const expected = () => JSON.parse(readFileSync(fixture('json'), 'utf8'));
  beforeEach(() => copyFileSync(fixture('db'), path));

  test('opens whole', () => {
    expect(contents(new Database(path))).toEqual(expected());
  });

  test('goes through a later migration whole', () => {
    const database = new Database(path, [...MIGRATIONS, 'ALTER TABLE chats ADD COLUMN later TEXT']);
    expect(database.all('PRAGMA user_version')[0].user_version).toBe(MIGRATIONS.length + 1);
    expect(contents(database)).toEqual(expected());
  });

  test('survives a migration that fails halfway', () => {
    expect(() => new Database(path, [...MIGRATIONS, 'DELETE FROM events; SELECT * FROM missing'])).toThrow(
      'missing',
    );
    expect(contents(new Database(path))).toEqual(expected());
  });
});
