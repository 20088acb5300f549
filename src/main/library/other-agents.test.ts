import { appendFileSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { zstdCompressSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { historyPath } from '../../../e2e/recorder/conversation.ts';
import { HistoryRig } from '../../../e2e/support/history-rig.ts';
import { SavedTranscript } from '../../../e2e/support/saved-transcript.ts';
import { agentOfKind } from '@parley/agent-chat/agents';
import { sample } from '@parley/agent-chat/testing';

let rig;
beforeEach(async () => (rig = await new HistoryRig().start()));
afterEach(async () => {
  await rig.remove();
  if (rig.errors.length > 0) throw rig.errors[0];
});

function write(name, content) {
  const path = join(rig.home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const recorded = (kind) => readFileSync(historyPath(kind), 'utf8');
const prompts = (id) => rig.lines(id).flatMap((line) => /^user: (.*)/.exec(line)?.[1] ?? []);
const calls = () =>
  [...rig.content().toolCalls].map(({ detail, status }) => [detail, status.output ?? status.reason]);

/** Records a turn, which ends at that time, as Parley's own agent would. */
async function runInParley(id, agentSessionID, at) {
  const { log } = await rig.chats.get(id);
  await rig.library.claim(agentSessionID, id);
  const stamp = { at, turnID: `own ${at}` };
  log.record({ ...sample('turnStarted'), ...stamp, parentID: log.head.lastTurnID });
  log.record({ ...sample('sessionInit'), ...stamp, info: { ...sample('sessionInit').info, agentSessionID } });
  log.record({ ...sample('userMessage'), ...stamp, id: `own ${at}` });
  log.record({ ...sample('sessionEnd'), ...stamp });
}

const ID = '00000000-0000-7000-8000-000000000001';
const OTHER_ID = '00000000-0000-7000-8000-000000000002';
const rollout = (id = ID) => `.codex/sessions/2025/10/01/rollout-2025-10-01T09-00-00-${id}.jsonl`;
const GEMINI = '.gemini/tmp/project/chats/session-2025-10-01T09-00-abcd1234.jsonl';

describe.each(['codex', 'gemini', 'opencode'])('what %s saved', (agentKind) => {
  test('opens with its prompts, thinking, replies and cards', async () => {
    await rig.library.openFile(write('copy.jsonl', recorded(agentKind)));
    expect(rig.chats.summaries).toMatchObject([{ agentKind }]);
    expect(rig.lines().slice(0, 4)).toEqual([
      'user: Greet me',
      'thinking: A greeting is wanted.',
      'assistant: Héllo 世界.',
      '-- completed',
    ]);
    expect(prompts()).toEqual(['Greet me', 'Run it', 'Run another', 'Edit it', 'Wait', 'Again']);
    expect(calls().filter(([{ type }]) => type !== 'read')).toMatchObject([
      [{ command: 'touch allowed; echo one' }, { text: expect.stringMatching(/^one\n?$/) }],
      [{ command: 'touch denied' }, { kind: 'denied' }],
      [
        { path: '/scratch/project/README.md' },
        { hunks: [{ lines: expect.arrayContaining(['-Says hello.', '+Says goodbye.']) }] },
      ],
      [{ command: 'touch begun; tail -f README.md' }, { kind: 'stopped' }],
    ]);
  });
});

test.each([
  ['codex', rollout()],
  ['gemini', GEMINI],
])(
  'a session of %s that is followed line by line, and then rewritten, is the same chat',
  async (kind, name) => {
    // Only a session that has gone quiet is taken to have ended.
    const text = recorded(kind).replaceAll(/"timestamp":"\d{4}/g, '"timestamp":"2999');
    const id = await rig.library.openFile(write('copy.jsonl', text));
    const whole = rig.lines(id).filter((line) => !line.startsWith('--'));
    await rig.remove();
    rig = await new HistoryRig().start();

    const path = write(name, '');
    for (const line of text.split(/(?<=\n)/)) {
      appendFileSync(path, line);
      await rig.scan();
    }
    const followed = rig.lines();
    expect(followed.filter((line) => !line.startsWith('--'))).toEqual(whole);
    write(name, `\n${text}`);
    await rig.start();
    expect(await rig.scan()).toHaveLength(1);
    expect(rig.lines()).toEqual(followed);
  },
);

describe('Codex', () => {
  let seconds = 0;
  const line = (type, payload) => ({
    timestamp: new Date(Date.UTC(2025, 9, 1, 9, 0, seconds++)).toISOString(),
    type,
    payload,
  });
  const header = (more) => line('session_meta', { id: ID, cwd: '/project', source: 'cli', ...more });
  const message = (role, text) => ({ type: 'message', role, content: [{ text }] });
  const turn = (text) => [
    line('response_item', message('user', text)),
    line('event_msg', { type: 'user_message', message: text }),
    line('event_msg', { type: 'agent_message', message: 'Yes.' }),
    line('response_item', message('assistant', 'Yes.')),
  ];

  const items = [
    message('user', '<environment_context>\n<cwd>/project</cwd>\n</environment_context>'),
    message('user', 'Fix it'),
    { type: 'reasoning', summary: [{ text: 'Hmm.' }], content: null },
    {
      type: 'function_call',
      call_id: 'a',
      name: 'shell',
      arguments: '{"command":["bash","-lc","make test"]}',
    },
    {
      type: 'function_call_output',
      call_id: 'a',
      output: '{"output":"1 failed","metadata":{"exit_code":2}}',
    },
    {
      type: 'custom_tool_call',
      call_id: 'b',
      name: 'apply_patch',
      input: '*** Begin Patch\n*** Update File: a.c\n@@\n-x\n+y\n*** End Patch',
    },
    {
      type: 'custom_tool_call_output',
      call_id: 'b',
      output: 'Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.',
    },
    message('assistant', 'Fixed.'),
  ];
  const session = { id: ID, timestamp: '2025-10-01T09:00:00Z' };
  test.each([
    ['as one object', JSON.stringify({ session, items }, null, 2)],
    ['with no envelopes', jsonl(session, { record_type: 'state' }, ...items)],
    ['with no items', jsonl(header(), ...items.map((item) => line('response_item', item)))],
  ])('reads an older rollout %s', async (_, text) => {
    write(rollout(), text);
    const [{ folder, updatedAt }] = await rig.scan();
    expect([folder, new Date(updatedAt).toISOString().slice(0, 10)]).toEqual(['/project', '2025-10-01']);
    expect(rig.lines()).toEqual([
      'user: Fix it',
      'thinking: Hmm.',
      'Shell: error',
      'Edit: completed',
      'assistant: Fixed.',
      '-- completed',
    ]);
    expect(calls()).toMatchObject([
      [{ command: 'make test' }, { exitCode: 2, output: { text: '1 failed' } }],
      [{ path: 'a.c' }, { hunks: [{ lines: ['-x', '+y'] }] }],
    ]);
  });

  test('shows a message that was saved twice once, and follows a rollback', async () => {
    const rollback = line('event_msg', { type: 'thread_rolled_back', num_turns: 1 });
    write(
      rollout(),
      jsonl(
        header(),
        ...turn('Go'),
        ...turn('Wrong'),
        rollback,
        ...turn('Go'),
        ...turn('<my_tag>a</my_tag>'),
      ),
    );
    await rig.scan();
    expect(rig.lines()).toEqual(
      ['Go', 'Go', '<my_tag>a</my_tag>'].flatMap((text) => [
        `user: ${text}`,
        'assistant: Yes.',
        '-- completed',
      ]),
    );
  });

  test('goes on from the start of another file after a rewind or a fork, compressed or not', async () => {
    const kept = jsonl(header(), ...turn('One'));
    const history_base = { thread_id: ID, end_byte_offset: kept.length };
    write(`${rollout()}.zst`, zstdCompressSync(kept + jsonl(...turn('Wrong'))));
    write(rollout(`${ID}_${OTHER_ID.replace(/2$/, '3')}`), jsonl(header({ history_base }), ...turn('Right')));
    write(
      rollout(OTHER_ID),
      jsonl(header({ id: OTHER_ID, forked_from_id: ID, history_base }), ...turn('Forked')),
    );
    write('.codex/session_index.jsonl', jsonl({ id: OTHER_ID, thread_name: 'Named' }));
    const chats = (await rig.scan()).map(({ id, title }) => [title, ...prompts(id)]);
    expect(chats.toSorted()).toEqual([
      ['Named', 'One', 'Forked'],
      ['One', 'One', 'Right'],
    ]);
  });

  test('lists an archived thread as archived, and one that is archived later only once', async () => {
    const path = write(rollout(), jsonl(header(), ...turn('Kept')));
    const archived = write(
      '.codex/archived_sessions/rollout-a.jsonl',
      jsonl(header({ id: OTHER_ID }), ...turn('Put away')),
    );
    await rig.scan();
    renameSync(path, join(dirname(archived), 'rollout-b.jsonl'));
    const chats = (await rig.scan()).map(({ id, isArchived }) => [...prompts(id), isArchived]);
    expect(chats.toSorted()).toEqual([
      ['Kept', false],
      ['Put away', true],
    ]);
  });

  test.each([
    ['a subagent', { source: { subagent: 'review' } }],
    ['a fork that Parley made', { originator: 'parley', forked_from_id: OTHER_ID }],
  ])('does not list %s', async (_, more) => {
    write(rollout(), jsonl(header(more), ...turn('Go')));
    expect(await rig.scan()).toEqual([]);
  });

  test.each([
    ['began', {}],
    ['forked', { originator: 'parley', forked_from_id: OTHER_ID }],
  ])('adds to a thread that Parley %s only the turns that were made elsewhere', async (_, more) => {
    const id = await rig.chats.add({ folder: '/project', agentKind: 'codex', title: 'Chat', updatedAt: 0 });
    const path = write(rollout(), jsonl(header(more)));
    await rig.scan();
    for (const text of ['One', 'Two']) {
      const own = turn('Hello');
      appendFileSync(path, jsonl(...own));
      await runInParley(id, ID, Date.parse(own.at(-1).timestamp));
      await rig.scan();
      appendFileSync(path, jsonl(...turn(text)));
      await rig.scan();
    }
    expect(await rig.library.openFile(path)).toBe(id);
    expect(prompts()).toEqual(['Hello', 'One', 'Hello', 'Two']);
    expect(rig.lines().filter((each) => each === 'assistant: Yes.')).toHaveLength(2);
    expect((await rig.chats.get(id)).log.head.sessionInit).not.toHaveProperty('forkFrom');
  });

  test.each([
    ['older', {}, { type: 'user_message', message: 'See', local_images: ['/my shots/a.png'] }],
    [
      'newer',
      { history_mode: 'paginated' },
      {
        type: 'item_completed',
        item: {
          type: 'UserMessage',
          id: 'a',
          content: [{ text: 'See' }, { type: 'local_image', path: '/my shots/a.png' }],
        },
      },
    ],
  ])('names an image that was attached by its path in an %s rollout', async (_, more, event) => {
    write(rollout(), jsonl(header(more), line('event_msg', event)));
    expect(await rig.scan()).toMatchObject([{ title: 'See' }]);
    expect(prompts()).toEqual(['Attached file: /my shots/a.png', 'See']);
  });
});

describe('a link beside a transcript is not followed', () => {
  test.each([
    ['chat/subagents/agent-a.jsonl', 'private/subagents/agent-a.jsonl'],
    ['chat/subagents', 'private/subagents'],
    ['chat', 'private'],
    ['agent-a.jsonl', 'private/subagents/agent-a.jsonl'],
  ])('from %s to a subagent’s file', async (link, target) => {
    write('private/subagents/agent-a.jsonl', new SavedTranscript('/').reply('Secret').take());
    const saved = new SavedTranscript('/project')
      .user('Go')
      .call('Agent', { description: 'Look', prompt: 'Look' }, 'Seen', { agentId: 'a' });
    const path = write('download/chat.jsonl', saved.take());
    mkdirSync(dirname(join(dirname(path), link)), { recursive: true });
    symlinkSync(join(rig.home, target), join(dirname(path), link));
    expect(rig.lines(await rig.library.openFile(path)).join()).not.toContain('Secret');
  });

  test('to Gemini CLI’s note of its folder', async () => {
    const rows = [
      { sessionId: ID, projectHash: 'abc' },
      { id: 'a', type: 'user', content: 'Go' },
    ];
    const path = write('download/chats/session.jsonl', jsonl(...rows));
    symlinkSync(write('private', '/Secret'), join(rig.home, 'download/.project_root'));
    await rig.library.openFile(path);
    expect(rig.chats.summaries[0].folder).toBe(dirname(path));
  });
});

describe('Gemini CLI', () => {
  const header = { sessionId: ID, projectHash: 'abc', startTime: '2025-10-01T09:00:00Z' };
  const user = (id, text) => ({ id, type: 'user', content: [{ text }] });
  const reply = (id, content) => ({ id, type: 'gemini', content, model: 'scripted' });
  const touched = { $set: { lastUpdated: header.startTime } };

  test('reads an older session that is one object, as it grows', async () => {
    const messages = [{ id: 'a', type: 'user', content: 'One' }, reply('b', '1')];
    write('.gemini/tmp/project/.project_root', '/project');
    for (const more of [[], [user('c', 'Two'), reply('d', '2')]]) {
      write(GEMINI.slice(0, -1), JSON.stringify({ ...header, messages: [...messages, ...more] }, null, 2));
      await rig.scan();
    }
    expect(rig.chats.summaries).toMatchObject([
      { folder: '/project', updatedAt: Date.parse(header.startTime) },
    ]);
    expect(prompts()).toEqual(['One', 'Two']);
  });

  test('follows a rewind, and tells the copies that compacting makes from a prompt that is typed again', async () => {
    write(
      GEMINI,
      jsonl(
        header,
        user('a', 'One'),
        reply('b', '1'),
        user('c', 'Wrong'),
        reply('d', '2'),
        { $rewindTo: 'c' },
        user('e', 'Two'),
        reply('f', '2'),
        user('g', '<state_snapshot>So far</state_snapshot>'),
        user('h', 'Two'),
        { id: 'i', type: 'gemini', content: [{ text: '2' }] },
        { $patch: { removeIds: ['e'] } },
        user('j', 'Two'),
        touched,
        reply('k', '2'),
      ),
    );
    await rig.scan();
    expect(rig.lines().filter((line) => !line.startsWith('--'))).toEqual([
      'user: One',
      'assistant: 1',
      'user: Two',
      'assistant: 2',
      'compacted: auto',
      'user: Two',
      'assistant: 2',
    ]);
  });
});

describe('OpenCode', () => {
  const { info, messages } = JSON.parse(recorded('opencode'));
  let database;
  beforeEach(() => {
    database = new DatabaseSync(write('.local/share/opencode/opencode.db', ''));
    database.exec(`PRAGMA journal_mode = WAL;
      CREATE TABLE session (id, parent_id, directory, title, time_created, time_updated, time_archived);
      CREATE TABLE message (id, session_id, time_created, time_updated, data);
      CREATE TABLE part (id, message_id, data);
      CREATE TABLE credential (json)`);
  });
  afterEach(() => database.close());

  const addSession = (createdAt) =>
    database
      .prepare("INSERT INTO session VALUES (?, NULL, '/project', 'Named', ?, 0, NULL)")
      .run(info.id, createdAt);
  function add(...messages) {
    for (const { info: message, parts } of messages) {
      const { id, time } = message;
      database
        .prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)')
        .run(id, info.id, time.created, time.created, JSON.stringify(message));
      for (const part of parts)
        database.prepare('INSERT INTO part VALUES (?, ?, ?)').run(part.id, id, JSON.stringify(part));
    }
  }

  test('follows a session in its database, through an undo', async () => {
    addSession(info.time.created);
    add(...messages.slice(0, 5));
    expect(await rig.scan()).toMatchObject([{ title: 'Named', folder: '/project', agentKind: 'opencode' }]);
    expect(prompts()).toEqual(['Greet me', 'Run it']);
    database.prepare('DELETE FROM message WHERE time_created >= ?').run(messages[2].info.time.created);
    add(...messages.slice(-2));
    await rig.scan();
    expect(prompts()).toEqual(['Greet me', 'Again']);
  });

  test('adds to a session that Parley ran only the turns that were made elsewhere, and hides none', async () => {
    const id = await rig.chats.add({
      folder: '/project',
      agentKind: 'opencode',
      title: 'Chat',
      updatedAt: 0,
    });
    const [own, outside, ownToo, undone, , last] = messages.flatMap(({ info }, index) =>
      info.role === 'user' ? index : [],
    );
    addSession(info.time.created);
    for (const [from, to] of [
      [own, outside],
      [outside, ownToo],
      [ownToo, undone],
      [undone, undone + 2],
    ]) {
      add(...messages.slice(from, to));
      if ([own, ownToo].includes(from)) await runInParley(id, info.id, messages[to - 1].info.time.completed);
      await rig.scan();
    }
    database.prepare('DELETE FROM message WHERE time_created >= ?').run(messages[undone].info.time.created);
    add(...messages.slice(last));
    await rig.scan();
    expect(prompts()).toEqual(['Hello', 'Run it', 'Hello', 'Edit it', 'Again']);
  });

  test('reads an export whose numbers are written as text', async () => {
    const exported = async (replacer) => {
      await rig.library.openFile(write('my export.json', JSON.stringify({ info, messages }, replacer, 2)));
      return [rig.lines(), calls(), rig.chats.summaries[0].updatedAt];
    };
    const usual = await exported();
    await rig.remove();
    rig = await new HistoryRig().start();
    expect(await exported((_, value) => (typeof value === 'number' ? String(value) : value))).toEqual(usual);
  });

  test('names a file that was attached by its path', async () => {
    addSession(info.time.created);
    const file = {
      id: 'prt_z',
      type: 'file',
      url: 'file:///project/my%20notes.txt',
      filename: 'my notes.txt',
    };
    add({ ...messages[0], parts: [...messages[0].parts, file] });
    await rig.scan();
    expect(prompts()).toEqual(['Attached file: my notes.txt', 'Greet me']);
  });

  test('lists a fork only once it has gone on', async () => {
    addSession(messages.at(-2).info.time.created);
    add(...messages.slice(0, -2));
    expect(await rig.scan()).toEqual([]);
    add(...messages.slice(-2));
    expect(await rig.scan()).toHaveLength(1);
  });

  test('has no other table read', async () => {
    addSession(0);
    const { database: described } = agentOfKind('opencode').savedTranscripts;
    const spy = vi.spyOn(described, 'lines', 'get').mockReturnValue(['SELECT json, ?1 FROM credential']);
    await rig.scan();
    spy.mockRestore();
    expect(rig.errors.splice(0)).toMatchObject([
      { message: expect.stringContaining('credential.json is prohibited') },
    ]);
  });
});
