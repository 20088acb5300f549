import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sample } from '@parley/agent-chat/testing';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { across } from '../../../e2e/support/history-rig.ts';
import { filesIn, git, gitState, makeRepository } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';
import { Chats } from '../chats/chats.ts';
import { MAX_UNTRACKED_BYTES } from '../git/shadow.ts';
import { Database } from '../journal/database.ts';
import { JournalStore } from '../journal/store.ts';
import { Changes } from './changes.ts';
import { Snapshots } from './snapshots.ts';

let scratch;
beforeEach(() => void (scratch = new Scratch('')));
afterEach(() => scratch.remove());
const shell = (script) =>
  execFileSync('/bin/sh', ['-ec', script], { cwd: scratch.project, env: scratch.env });

/** A chat in the scratch project whose turns are shell scripts. */
async function openChat() {
  const journal = across(new JournalStore(new Database(':memory:')));
  const snapshots = new Snapshots(join(scratch.root, 'shadows'), async () => scratch.env, journal);
  const chats = new Chats({ journal, isInSight: () => false, isTrusted: () => true, checkpoints: snapshots });
  const changes = new Changes({
    chats,
    journal,
    snapshots,
    isInTerminal: () => false,
    knownEdits: async () => [],
  });
  const id = await chats.create(scratch.project, 'claude');
  const { log, checkpoints } = await chats.get(id);
  let turns = 0;
  const record = (event) => [log.record(event), checkpoints.saw(event)];

  async function restore(target) {
    const preview = await changes.preview(id, target);
    return {
      ...preview,
      ...(await changes.restore(
        id,
        target,
        preview.files.map(({ path }) => path),
      )),
    };
  }
  return {
    id,
    changes,
    snapshots,
    restore,
    async turn(script, { events = [sample('toolCallInputReady')], ends = true } = {}) {
      const turnID = `turn-${++turns}`;
      await checkpoints.refresh();
      record(sample('turnStarted', { turnID }));
      await checkpoints.settled;
      shell(script);
      events.forEach(record);
      if (ends) record(sample('sessionEnd', { turnID }));
      else log.record(sample('sessionEnd', { turnID }));
      await checkpoints.settled;
      return turnID;
    },
    list: async (scope) =>
      (await changes.list(id, scope)).files.map(({ status, path }) => `${status} ${path}`),
    rewind: (turnID) => restore({ type: 'beforeTurn', turnID }),
    undo: ({ at }) => restore({ type: 'scope', scope: { type: 'restore', at }, paths: null }),
  };
}

test('any changes are restored exactly, and the restore is undone exactly', async () => {
  makeRepository(scratch);
  const chat = await openChat();
  const name = fc.constantFrom('a', 'a/b', 'a/b/c', './-dash', "'with space'", '世界', "'*'", "':(top)'");
  const step = fc.tuple(
    name,
    fc.constantFrom('echo $$ >', "printf 'x\\r\\n\\0' >", 'ln -s src', 'rm -rf', 'chmod 700', 'chmod 600'),
  );
  const script = fc
    .array(step, { minLength: 1, maxLength: 5 })
    .map((steps) =>
      steps
        .map(([path, act]) =>
          act.startsWith('chmod')
            ? `[ -L ${path} ] || [ ! -f ${path} ] || { echo >>${path}; ${act} ${path}; }`
            : `rm -rf ${path} 2>/dev/null || true; [ -d "$(dirname ${path})" ] || { rm -f a a/b 2>/dev/null || true; mkdir -p "$(dirname ${path})" 2>/dev/null || { rm -rf a; mkdir -p a/b; }; }; ${act} ${path}`,
        )
        .join('\n'),
    );
  await fc.assert(
    fc.asyncProperty(script, async (text) => {
      const before = filesIn(scratch.project);
      const turnID = await chat.turn(text);
      const after = filesIn(scratch.project);
      const restored = await chat.rewind(turnID);
      expect(filesIn(scratch.project)).toEqual(before);
      await chat.undo(restored);
      expect(filesIn(scratch.project)).toEqual(after);
    }),
    { seed: 8, numRuns: 20 },
  );
});

test('no filter, conversion or hook runs, nothing of the user’s changes, and a push sends no snapshot', async () => {
  scratch.write('.gitattributes', '*.txt text=auto eol=lf filter=upper ident\n');
  scratch.write('mixed.txt', 'one\r\ntwo\n$Id$\r\n');
  makeRepository(scratch);
  git(
    scratch,
    `init -q --bare ../remote && git remote add origin ../remote && git config push.default current
    echo stashed >>README.md && git stash -q && echo staged >>README.md && git add README.md && echo more >>README.md
    git config core.autocrlf true && git config filter.upper.clean 'touch ../ran; tr a-z A-Z' && git config core.fsmonitor 'touch ../ran'`,
  );
  for (const hook of ['reference-transaction', 'post-index-change', 'post-checkout'])
    writeFileSync(scratch.path(`.git/hooks/${hook}`), '#!/bin/sh\ntouch ../ran\n', { mode: 0o755 });
  const [files, state] = [filesIn(scratch.project), gitState(scratch)];

  const chat = await openChat();
  await chat.rewind(await chat.turn('echo new >mixed.txt; rm README.md'));
  expect([filesIn(scratch.project), gitState(scratch), existsSync(join(scratch.root, 'ran'))]).toEqual([
    files,
    state,
    false,
  ]);
  expect(
    git(scratch, 'push -q && git fsck --no-dangling && git -C ../remote for-each-ref --format="%(refname)"'),
  ).toBe('refs/heads/main');

  expect(git(scratch, 'for-each-ref refs/parley')).not.toBe('');
  await chat.snapshots.erase(chat.id);
  expect(git(scratch, 'for-each-ref refs/parley')).toBe('');
});

test('ignored and huge files are neither kept nor harmed, and a tracked file counts even if it is ignored', async () => {
  scratch.write('.gitignore', '.env\n*.log\n');
  scratch.write('kept.log', 'tracked');
  scratch.write('.env', 'secret');
  makeRepository(scratch);
  git(scratch, 'add -f kept.log && git init -q inner && echo x >inner/file');
  scratch.write('huge.bin', '');
  truncateSync(scratch.path('huge.bin'), MAX_UNTRACKED_BYTES + 1);

  const chat = await openChat();
  const turnID = await chat.turn(
    'echo changed >kept.log; echo x >new.log; echo "*.log" >.gitignore; echo small >huge.bin',
  );
  expect(await chat.list({ type: 'turn', turnID })).toEqual([
    'added .env',
    'modified .gitignore',
    'modified kept.log',
  ]);
  expect(await chat.rewind(turnID)).toMatchObject({ skipped: ['huge.bin', 'inner/', '.env'] });
  expect(
    ['.env', 'kept.log', 'new.log', 'huge.bin'].map((name) => readFileSync(scratch.path(name), 'utf8')),
  ).toEqual(['secret', 'tracked', 'x\n', 'small\n']);
});

test('a file that has become ignored is saved before a restore writes over it, and an ignored folder in the way stays', async () => {
  scratch.write('notes', 'old');
  scratch.write('build', 'a file');
  makeRepository(scratch, { commits: false });
  const chat = await openChat();
  const turnID = await chat.turn(
    'printf "notes\\nbuild\\n" >.gitignore; echo precious >notes; rm build; mkdir build; echo out >build/out',
  );
  const after = filesIn(scratch.project);
  const restored = await chat.rewind(turnID);
  expect([
    restored.left,
    readFileSync(scratch.path('notes'), 'utf8'),
    existsSync(scratch.path('build/out')),
  ]).toEqual([['build'], 'old', true]);
  await chat.undo(restored);
  expect(filesIn(scratch.project)).toEqual(after);
});

test('a restore leaves what only the user changed, and warns of what both did', async () => {
  makeRepository(scratch);
  const chat = await openChat();
  const turnID = await chat.turn('echo agent >>README.md; echo agent >made');
  shell('echo user >>README.md; echo user >mine');
  await chat.turn('rm src/greet.js');
  expect((await chat.rewind(turnID)).files).toEqual([
    { path: 'README.md', status: 'modified', isContested: true },
    { path: 'made', status: 'deleted', isContested: false },
    { path: 'src/greet.js', status: 'added', isContested: false },
  ]);
  expect(git(scratch, 'status --porcelain')).toBe('?? mine');
});

test('snapshots go on after git has pruned their objects', async () => {
  makeRepository(scratch, { commits: false });
  const chat = await openChat();
  await chat.turn('echo one >file');
  await chat.snapshots.erase(chat.id);
  git(scratch, 'prune');
  await chat.rewind(await chat.turn('echo two >file'));
  expect(readFileSync(scratch.path('file'), 'utf8')).toBe('one\n');
});

test('uncommitted work is reverted as git would', async () => {
  scratch.write('.gitattributes', '*.txt text eol=crlf\n');
  scratch.write('other.txt', 'a\r\n');
  makeRepository(scratch);
  const chat = await openChat();
  scratch.write('other.txt', 'b\r\n');
  await chat.restore({ type: 'scope', scope: { type: 'uncommitted' }, paths: ['other.txt'] });
  expect(readFileSync(scratch.path('other.txt'), 'utf8')).toBe('a\r\n');
});

test.each([
  ['ran no command', { events: [] }],
  ['was cut short by a crash', { ends: false }],
])('what changed during a turn that %s may be the user’s', async (_, options) => {
  makeRepository(scratch);
  const chat = await openChat();
  const { files } = await chat.rewind(await chat.turn('echo x >mine', options));
  expect(files).toEqual([{ path: 'mine', status: 'deleted', isContested: true }]);
});

test('a change in what is ignored is no deletion, and a restore tells of a new commit but not of itself', async () => {
  scratch.write('.gitignore', '.env\n');
  makeRepository(scratch);
  shell('echo key >.env; echo x >notes');
  const chat = await openChat();
  const turnID = await chat.turn('echo notes >>.gitignore; git add -f .env; git commit -qm Oops');
  expect(await chat.list({ type: 'turn', turnID })).toEqual(['added .env', 'modified .gitignore']);
  await chat.rewind(await chat.turn('echo more >>.gitignore'));
  expect(await chat.rewind(turnID)).toMatchObject({
    hasHeadMoved: true,
    files: [
      { path: '.gitignore', isContested: false },
      { path: 'notes', isContested: true },
    ],
  });
  expect(readFileSync(scratch.path('.env'), 'utf8')).toBe('key\n');
});

test('a submodule that a turn checked out stays', async () => {
  makeRepository(scratch);
  git(
    scratch,
    'clone -q . ../library && git submodule -q add "$PWD/../library" vendor && git commit -qm Vendor && git submodule -q deinit vendor',
  );
  const chat = await openChat();
  expect((await chat.rewind(await chat.turn('git submodule -q update --init'))).files).toEqual([]);
});
