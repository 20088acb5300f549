import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { AgentError, closingEvents, EMPTY_HEAD, EventQueue, reduceHead } from '@parley/agent-chat';
import {
  describeChat,
  emptyChat,
  SAMPLE_RESULT,
  sample,
  stateAfter,
  TestStore,
} from '@parley/agent-chat/testing';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixtureEvents } from '../../../e2e/support/fixtures.ts';
import { across, NO_CHECKPOINTS } from '../../../e2e/support/history-rig.ts';
import { UNDO_DELETE_MS } from '../../preload/undo.ts';
import { toRows } from '../journal/batch.ts';
import { Database } from '../journal/database.ts';
import { JournalStore } from '../journal/store.ts';
import { IDLE_DEADLINE_MS, START_DEADLINE_MS, STOP_DEADLINE_MS } from './chat-agent.ts';
import { Chats } from './chats.ts';
import { EVICT_AFTER_MS } from './loaded-chats.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());
const pass = (ms = 100) => vi.advanceTimersByTimeAsync(ms);
const text = (value) => [{ type: 'text', text: value }];

let turnCount = 0;

/** An agent that does only what the test tells it to. */
class FakeSession {
  transcript = new EventQueue();
  head = EMPTY_HEAD;
  prompts = [];
  isEnded = false;
  start = async () => this.emit(sample('agentStarted', { turnID: null }));
  interrupt = async () => {};

  emit(...events) {
    for (const event of events) {
      this.head = reduceHead(this.head, event);
      this.transcript.push(event);
    }
  }
  async send(...input) {
    const turnID = `turn-${++turnCount}`;
    this.prompts.push(input[0].text);
    this.emit(
      sample('turnStarted', { turnID }),
      sample('userMessage', { turnID, id: turnID, input }),
      sample('sessionInit', { turnID }),
    );
  }
  finish(outcome = 'completed') {
    this.emit(sample('sessionEnd', { turnID: this.head.openTurn.id, result: { ...SAMPLE_RESULT, outcome } }));
  }
  async terminate() {
    if (!this.isEnded) this.emit(...closingEvents(this.head, 'stopped', 0));
    this.isEnded = true;
    this.transcript.close();
  }
}

/** Main's chats on a real journal, with a window that reduces what it is sent. Events are not stored until `slowWrite`, if set, resolves. */
async function setUp({ database = new Database(':memory:'), ...overrides } = {}) {
  const store = new JournalStore(database);
  const journal = new Proxy(
    {},
    {
      get:
        (_, name) =>
        async (...args) => {
          if (name === world.slowCall && world.slowWrite) await world.slowWrite.promise;
          return store[name](...args);
        },
    },
  );
  const sessions = [];
  const world = {
    database,
    store,
    sessions,
    adjust: () => {},
    isDetached: false,
    slowCall: 'append',
    slowWrite: null,
  };
  const chats = new Chats({
    journal,
    isTrusted: () => true,
    isInSight: () => false,
    costLimitUSD: () => null,
    eraseFiles: async () => {},
    isInTerminal: () => false,
    sessionNamed() {},
    agentExited() {},
    checkpointsOf: () => NO_CHECKPOINTS,
    async prepare({ head }) {
      const session = Object.assign(new FakeSession(), { resumed: head.sessionInit?.agentSessionID });
      world.adjust(session);
      sessions.push(session);
      return {
        session,
        terminal: { hasDetachedProcesses: async () => world.isDetached, noteProcesses: async () => {} },
      };
    },
    ...overrides,
  });
  await chats.restore(store.overview());
  const id = chats.summaries[0]?.id ?? (await chats.create(tmpdir(), 'claude'));

  const window = new TestStore(emptyChat());
  const batches = [];
  chats.on('update', (_, update) => {
    if (update.type === 'attached') {
      window.send({
        type: '_attached',
        head: JSON.parse(update.snapshot.head),
        events: JSON.parse(update.snapshot.events),
      });
      return;
    }
    const events = JSON.parse(update.events);
    batches.push({ firstSeq: update.firstSeq, count: events.length, storedSeq: store.head(id).seq });
    window.state = stateAfter(events, window.state);
  });
  await chats.attach(id);
  const chat = await chats.get(id);
  const send = async (prompt, commandID = prompt) =>
    (await Promise.all([chat.send(commandID, text(prompt)), pass()]))[0];
  return Object.assign(world, { chats, chat, id, window, batches, send });
}

test.each(fixtureEvents())(
  '%s is the same live and reloaded, from wherever the window attaches',
  async (_, events) => {
    const { chats, chat, id, window, batches } = await setUp();
    const visible = ({ turns, transcript, toolCalls, ...rest }) =>
      JSON.stringify([turns, transcript, toolCalls, Object.keys(EMPTY_HEAD).map((key) => rest[key])]);
    for (const [index, event] of events.entries()) {
      chat.log.record(event);
      if (index % 3 > 0) continue;
      await pass();
      const live = visible(window.state);
      await chats.attach(id);
      expect(visible(window.state)).toBe(live);
    }
    await pass();
    expect(describeChat(window.state)).toEqual(describeChat(stateAfter(events)));
    // Each batch follows the last with no gap, and was stored before it was sent.
    expect(batches.map(({ firstSeq }) => firstSeq)).toEqual(
      [0, ...batches.map(({ storedSeq }) => storedSeq)].slice(0, -1).map((seq) => seq + 1),
    );
    expect(batches.every(({ firstSeq, count, storedSeq }) => storedSeq === firstSeq + count - 1)).toBe(true);
  },
);

test('a stream is held to 30 batches a second, and an approval is not held at all', async () => {
  const { chat, window, batches } = await setUp();
  for (const type of ['turnStarted', 'messageStarted']) chat.log.record(sample(type));
  for (let ms = 0; ms < 1000; ms += 5) {
    chat.log.record(sample('textDelta'));
    await pass(5);
  }
  expect(batches.length).toBeLessThanOrEqual(31);
  expect(batches.length).toBeGreaterThanOrEqual(29);
  chat.log.record(sample('approvalRequested'));
  await pass(0);
  expect(window.state.pendingApproval).not.toBeNull();
  expect(describeChat(window.state)).toEqual([`assistant: ${'word '.repeat(200)}`]);
});

describe('sending', () => {
  test('a repeated command is harmless, and the first prompt names the chat', async () => {
    const { chats, id, send, sessions } = await setUp();
    await send('  Fix the build\nand more', 'once');
    await send('  Fix the build\nand more', 'once');
    sessions[0].finish();
    await pass();
    expect(sessions[0].prompts).toHaveLength(1);
    expect(chats.summary(id)).toMatchObject({ title: 'Fix the build', activity: 'idle', isUnread: true });
  });

  test('queued messages go out one a turn, in order', async () => {
    const { send, sessions } = await setUp();
    for (const prompt of ['a', 'b', 'c']) await send(prompt);
    expect(sessions[0].prompts).toEqual(['a']);
    sessions[0].finish();
    await pass();
    expect(sessions[0].prompts).toEqual(['a', 'b']);
  });

  test('Stop pauses the queue even if the turn completes first', async () => {
    const { chat, send, sessions } = await setUp();
    for (const prompt of ['a', 'b']) await send(prompt);
    chat.interrupt();
    sessions[0].finish();
    await pass();
    expect(sessions[0].prompts).toEqual(['a']);
    chat.resumeQueue();
    await pass();
    expect(sessions[0].prompts).toEqual(['a', 'b']);
  });

  test('past the cost limit each prompt needs a waiver', async () => {
    const { chat, send, sessions } = await setUp({ costLimitUSD: () => 0.1 });
    await send('a');
    sessions[0].finish();
    await pass();
    await expect(send('b')).rejects.toThrow('your limit is $0.10');
    chat.waiveCostLimit();
    await send('b', 'again');
    sessions[0].finish();
    await pass();
    await expect(send('c')).rejects.toThrow('limit');
    expect(sessions[0].prompts).toEqual(['a', 'b']);
  });

  test('an agent that never answers is given up on, and the prompt is kept', async () => {
    const world = await setUp();
    world.adjust = (session) => (session.start = () => new Promise(() => {}));
    const failure = world.chat.send('id', text('a'));
    await pass(START_DEADLINE_MS + 100);
    expect([(await failure).kind, world.sessions[0].isEnded]).toEqual(['unresponsive', true]);
    expect(world.window.state).toMatchObject({ queue: [{ input: text('a') }], isQueuePaused: true });
    expect(world.chats.summary(world.id)).toMatchObject({ activity: 'failed', isUnread: true });
  });

  test('Stop holds back a prompt whose agent is still starting', async () => {
    const world = await setUp();
    world.adjust = (session) => (session.start = () => new Promise((resolve) => setTimeout(resolve, 1000)));
    void world.chat.send('id', text('a'));
    await pass();
    world.chat.interrupt();
    await pass(2000);
    expect([world.sessions[0].prompts, world.window.state.isQueuePaused]).toEqual([[], true]);
  });

  test('new settings replace a working agent once its turn is over', async () => {
    const { chats, send, sessions } = await setUp();
    await send('a');
    await chats.retireAgents();
    expect(sessions[0].isEnded).toBe(false);
    sessions[0].finish();
    await pass();
    expect(sessions[0].isEnded).toBe(true);
  });
});

describe('processes', () => {
  test('Stop ends an agent that ignores it, but not a later turn', async () => {
    const { chat, send, sessions, window } = await setUp();
    await send('a');
    chat.interrupt();
    sessions[0].finish('stopped');
    await pass();
    await send('b');
    await pass(STOP_DEADLINE_MS);
    expect(sessions[0].isEnded).toBe(false);

    chat.interrupt();
    await pass(STOP_DEADLINE_MS + 100);
    expect([sessions[0].isEnded, describeChat(window.state).at(-1)]).toEqual([true, '-- stopped']);
  });

  test('a long-idle agent is ended, and resumed on demand', async () => {
    const { send, sessions, window } = await setUp();
    await send('a');
    sessions[0].finish();
    await pass(IDLE_DEADLINE_MS + 100);
    expect(sessions[0].isEnded).toBe(true);
    await send('b');
    expect(sessions[1]).toMatchObject({ resumed: 'own', prompts: ['b'] });
    expect(window.state.turns.at(1).parentID).toBe(window.state.turns.at(0).id);
  });

  test.each([
    ['a background task', ({ sessions }) => sessions[0].emit(sample('backgroundTasks'))],
    [
      'scheduled work',
      ({ sessions }) =>
        sessions[0].emit(sample('configuration', { configuration: { scheduledWork: [{ id: '1' }] } })),
    ],
    ['a server that it left running', (world) => (world.isDetached = true)],
  ])('an idle agent with %s is kept', async (_, arrange) => {
    const world = await setUp();
    await world.send('a');
    world.sessions[0].finish();
    arrange(world);
    await pass(IDLE_DEADLINE_MS * 3);
    expect(world.sessions[0].isEnded).toBe(false);
  });

  test('a session that the agent has lost gives way to a fresh one, with a notice', async () => {
    const world = await setUp();
    await world.send('a');
    await Promise.all([world.chat.halt('interrupted'), pass()]);
    world.adjust = (session) =>
      session.resumed &&
      (session.start = () => Promise.reject(new AgentError({ kind: 'sessionMissing', message: '' })));
    await world.send('b');
    expect(describeChat(world.window.state)).toEqual([
      'user: a',
      '-- interrupted',
      expect.stringContaining('no longer has'),
      'user: b',
    ]);
  });
});

test('after a crash an open turn is interrupted, the queue waits, and no agent starts', async () => {
  const before = await setUp();
  for (const prompt of ['a', 'b']) await before.send(prompt);
  const turnID = before.window.state.openTurn.id;
  before.sessions[0].emit(
    ...['messageStarted', 'toolCallStarted', 'approvalRequested'].map((type) => sample(type, { turnID })),
  );
  await pass();
  expect(before.chats.summary(before.id).activity).toBe('needsYou');

  const { window, chats, id, sessions } = await setUp({ database: before.database });
  await pass();
  expect(describeChat(window.state)).toEqual(['user: a', 'Bash: stopped', '-- interrupted']);
  expect(window.state).toMatchObject({ approvals: [], queue: [{ input: text('b') }], isQueuePaused: true });
  expect([chats.summary(id).activity, sessions]).toEqual(['interrupted', []]);
});

test('a full disk stops the turn, shows nothing unsaved, and loses nothing once there is room', async () => {
  const { database, chats, id, send, sessions, window } = await setUp();
  await send('a');
  const turnID = window.state.openTurn.id;
  const words = 'word '.repeat(20_000);
  database.exec('PRAGMA max_page_count = 1');
  sessions[0].emit(sample('messageStarted', { turnID }), sample('textDelta', { turnID, text: words }));
  await pass();
  expect([chats.storageError.message, sessions[0].isEnded, chats.summary(id).activity]).toEqual([
    'The disk is full.',
    true,
    'failed',
  ]);
  expect(describeChat(window.state)).toEqual(['user: a']);

  database.exec('PRAGMA max_page_count = 1000000');
  await chats.saveAll();
  expect(chats.storageError).toBeNull();
  expect(describeChat(window.state)).toEqual(['user: a', `assistant: ${words}`, '-- failed (storage)']);
});

test('saving everything says whether a draft that is still on its way was lost', async () => {
  const world = Object.assign(await setUp(), { slowCall: 'saveView', slowWrite: Promise.withResolvers() });
  const { database, chats, id, store } = world;
  const inputDraft = 'word '.repeat(20_000);
  database.exec('PRAGMA max_page_count = 1');
  void chats.saveView(id, { inputDraft });
  const saving = chats.saveAll();
  await pass();
  world.slowWrite.resolve();
  expect(await saving).toBe(false);
  database.exec('PRAGMA max_page_count = 1000000');
  expect([await chats.saveAll(), store.view(id).inputDraft]).toEqual([true, inputDraft]);
});

test('a chat whose events the journal refuses stops alone', async () => {
  const { chats, chat, id, send, sessions, window } = await setUp();
  await send('a');
  const other = await chats.get(await chats.create(tmpdir(), 'codex'));
  await Promise.all([other.send('b', text('b')), pass()]);
  sessions[0].emit(sample('turnStarted', { turnID: window.state.openTurn.id }));
  await pass();
  expect([chats.storageError, Object.keys(chats.chatStorageErrors)]).toEqual([null, [id]]);
  expect(sessions.map(({ isEnded }) => isEnded)).toEqual([true, false]);
  expect(() => chat.checkCanRun()).toThrow('refused a record');
  expect(await chats.saveAll()).toBe(false);
});

test('a live chat whose head cannot be read does not keep the others from opening', async () => {
  const { database, id, send } = await setUp();
  await send('a');
  database.exec("UPDATE fields SET json = '{' WHERE name = 'head'");
  const chats = new Chats({ journal: across(new JournalStore(database)) });
  await chats.restore(new JournalStore(database).overview());
  expect([chats.storageError, Object.keys(chats.chatStorageErrors)]).toEqual([null, [id]]);
});

test('a batch that a dead thread had committed is stored once', async () => {
  const { database, store, id } = await setUp();
  const batch = { ...toRows([sample('turnStarted')]), chatID: id, firstSeq: 1, head: null, summary: null };
  store.append(batch);
  new JournalStore(database).append(batch);
  expect(store.head(id).seq).toBe(1);
  expect(() => store.append(batch)).toThrow('cannot follow');
});

describe('eviction', () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  async function idle() {
    await pass(2 * EVICT_AFTER_MS);
    collectGarbage();
  }
  const loadedCount = async (chats) => (await chats.loaded()).length;

  test('an idle chat leaves memory, and comes back whole; an attached one stays', async () => {
    const { chats } = await setUp();
    const id = await chats.create(tmpdir(), 'codex');
    await chats.get(id).then((chat) => chat.configure({ effort: 'low' }));
    await idle();
    expect(await loadedCount(chats)).toBe(1);
    expect((await chats.get(id)).log.head.configuration.effort).toBe('low');
  });

  test('work that still has an evicted chat’s log shares it with later users, less the traffic', async () => {
    const { chats } = await setUp();
    const id = await chats.create(tmpdir(), 'codex');
    const log = await chats.get(id).then((chat) => (chat.traffic.tap().stdin('line\n'), chat.log));
    await idle();
    const chat = await chats.get(id);
    expect([chat.log === log, chat.traffic.since(0).lines]).toEqual([true, []]);
  });

  test('a chat with unsaved events stays', async () => {
    const { chats, database } = await setUp();
    const id = await chats.create(tmpdir(), 'codex');
    database.exec('PRAGMA max_page_count = 1');
    await chats.get(id).then((chat) => chat.configure({ effort: 'x'.repeat(100_000) }));
    await idle();
    expect(await loadedCount(chats)).toBe(2);
  });
});

test('a deleted chat can be brought back until its undo expires, and is then erased', async () => {
  const { chats, id, send, sessions, store } = await setUp();
  await send('a');
  await Promise.all([chats.delete(id), pass()]);
  expect([chats.summaries, sessions[0].isEnded]).toEqual([[], true]);
  await chats.undoDelete(id);
  await pass(UNDO_DELETE_MS);
  expect(store.overview().chats).toMatchObject([{ title: 'a' }]);

  await Promise.all([chats.delete(id), pass(UNDO_DELETE_MS + 100)]);
  expect(store.overview()).toMatchObject({ chats: [], deletedChats: [] });
  await expect(chats.undoDelete(id)).rejects.toThrow('too late');
});

test('a draft that follows an emptied one is the one that is kept', async () => {
  const { chats, id, store } = await setUp();
  await Promise.all([chats.saveView(id, { inputDraft: '' }), chats.saveView(id, { inputDraft: 'newer' })]);
  expect(store.view(id).inputDraft).toBe('newer');
});

test.each([
  ['text', { inputDraft: 'b' }, { inputDraft: '' }],
  ['attachments', { attachments: text('b') }, { attachments: [] }],
])('a draft of %s stays on disk until its prompt is there', async (_, draft, emptied) => {
  const world = await setUp();
  const { chats, id, send, store } = world;
  const storedQueue = () => JSON.parse(store.head(id).head).queue;
  await chats.saveView(id, draft);
  world.slowWrite = Promise.withResolvers();
  await send('a');
  await send('b');
  const saving = chats.saveView(id, emptied);
  await pass();
  expect([store.view(id), storedQueue()]).toMatchObject([draft, []]);

  world.slowWrite.resolve();
  await saving;
  expect([store.view(id), storedQueue()]).toMatchObject([emptied, [{ input: text('b') }]]);
});

test('an agent’s output is not read while the journal is far behind, and none of it is lost', async () => {
  const world = await setUp();
  await world.send('a');
  const [session] = world.sessions;
  const turnID = world.window.state.openTurn.id;
  const storedBefore = world.store.head(world.id).seq;
  world.slowWrite = Promise.withResolvers();
  for (let burst = 0; burst < 20; burst++) {
    session.emit(...Array.from({ length: 1000 }, () => sample('unknownEvent', { turnID })));
    await pass();
  }
  expect(session.transcript.size).toBeGreaterThan(10_000);

  world.slowWrite.resolve();
  await pass();
  expect(world.store.head(world.id).seq - storedBefore).toBe(20_000);
});

describe('a message with a stored attachment', () => {
  const paste = 'long '.repeat(3000);
  async function setUpMidTurn() {
    const folder = mkdtempSync(join(tmpdir(), 'parley-chats-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const world = await setUp({ database: new Database(join(folder, 'journal.db')) });
    await world.send('a');
    return world;
  }

  test('leaves the queue whole, though the head has only its start', async () => {
    const { send, sessions, store, id } = await setUpMidTurn();
    await send(paste, 'b');
    expect(store.head(id).head.length).toBeLessThan(3000);
    sessions[0].finish();
    await pass();
    expect(sessions[0].prompts).toEqual(['a', paste]);
  });

  test('steers, unless the turn is stopped while it is read', async () => {
    const { chats, chat, id, sessions, window } = await setUpMidTurn();
    const input = await chats.addToDraft(id, text(paste));
    sessions[0].steer = vi.fn();
    await chat.steer('b', input);
    expect(sessions[0].steer.mock.calls).toMatchObject([text(paste)]);

    const steering = chat.steer('c', input);
    chat.interrupt();
    await Promise.all([steering, pass()]);
    expect(sessions[0].steer).toHaveBeenCalledOnce();
    expect(window.state).toMatchObject({
      isQueuePaused: true,
      queue: [{ id: 'b' }, { id: 'c', input, isSteering: false }],
    });
  });

  test('is refused if it is over the limit on the total', async () => {
    const { chat } = await setUpMidTurn();
    const part = { type: 'text', text: 'Start', stored: { id: 'a'.repeat(64), bytes: 16 * 2 ** 20 } };
    await expect(chat.send('b', [part, part, part])).rejects.toThrow('over the limit of 45 MiB');
    expect(chat.log.head.queue).toEqual([]);
  });
});
