import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { isReadOnlyCommand } from '@parley/agent-chat';
import { CheckpointRig } from '../../../e2e/support/checkpoint-rig.ts';
import { git, makeRepository, treeOf } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';

let scratch, rig;
beforeEach(() => {
  scratch = new Scratch('');
  rig = new CheckpointRig(scratch);
});
afterEach(async () => {
  await rig.close();
  scratch.remove();
});
const stores = () => readdirSync(join(scratch.data, 'checkpoints'));
const storedMegabytes = async () =>
  Number.parseInt(await rig.shell('du -sk checkpoints', scratch.data)) / 1000;
const holds = async (text) =>
  (await rig.shell(
    `for store in checkpoints/*; do git --git-dir=$store cat-file --batch-all-objects --batch; done | grep -ac ${text} || true`,
    scratch.data,
  )) !== '0';
const packed = (chat) => rig.stores.use(chat.folder, ({ store }) => store.packer.settled);

test('a chat changes no byte of .git, and runs no filter or hook', async () => {
  scratch.write('.gitattributes', '*.txt text=auto eol=lf filter=upper ident\n');
  scratch.write('mixed.txt', 'one\r\ntwo\n$Id$\r\n');
  makeRepository(scratch);
  await rig.shell(`echo secret >.env; echo staged >>README.md; git add README.md
    git config --global core.autocrlf true; git config --global filter.upper.clean 'touch ../ran; tr a-z A-Z'; git config core.fsmonitor 'touch ../ran'`);
  for (const hook of ['reference-transaction', 'post-index-change', 'post-checkout'])
    writeFileSync(scratch.path(`.git/hooks/${hook}`), '#!/bin/sh\ntouch ../ran\n', { mode: 0o755 });
  const all = () => [
    treeOf(scratch.project),
    treeOf(scratch.path('.git')),
    existsSync(join(scratch.root, 'ran')),
  ];
  const before = all();
  const chat = await rig.newChat();
  await chat.goBack(await chat.turn('echo new >mixed.txt; rm README.md'));
  expect(all()).toEqual(before);
});

test.each([
  ['gc', 'git gc -q --prune=now'],
  [
    'a rewritten history',
    'git commit -q --amend -m Other; git reflog expire --expire=now --all; git gc -q --prune=now',
  ],
  ['the loss of .git', 'rm -rf ../.git'],
])('checkpoints outlive %s and a restart', async (_, script) => {
  makeRepository(scratch);
  const folder = scratch.path('src');
  const before = treeOf(folder);
  const { id, turnID } = await rig
    .newChat({ folder })
    .then(async (chat) => ({ id: chat.id, turnID: await chat.turn('mv greet.js hi.js') }));
  await rig.close();
  await rig.shell(script, folder);
  rig = new CheckpointRig(scratch, { database: rig.database });
  await rig.chats.restore(await rig.journal.overview());
  await (await rig.chat(id)).goBack(turnID);
  expect(treeOf(folder)).toEqual(before);
});

test('a folder that is no repository has checkpoints, less its dependencies', async () => {
  scratch.write('node_modules/left/index.js', 'DEPENDENCY');
  const before = treeOf(scratch.project);
  const chat = await rig.newChat();
  await chat.goBack(await chat.turn('rm -r src; echo x >README.md'));
  expect([treeOf(scratch.project), await holds('DEPENDENCY')]).toEqual([before, false]);
});

test('the home folder is not copied, the turn says so, and its edits still go back', async () => {
  writeFileSync(join(scratch.home, 'key'), 'PRIVATE');
  const chat = await rig.newChat({ folder: scratch.home });
  await chat.goBack(await chat.turn(() => chat.write('notes', 'x')));
  expect([await holds('PRIVATE'), existsSync(join(scratch.home, 'notes'))]).toEqual([false, false]);
  expect(await chat.notices()).toEqual([expect.stringMatching(/without a checkpoint.*home folder/)]);
});

test('an ignored file is not copied, unless it is tracked', async () => {
  scratch.write('.gitignore', '.env\nbuild/\n');
  await rig.shell('echo SECRET >.env; mkdir build; echo TRACKED >build/kept; echo OUTPUT >build/out');
  makeRepository(scratch);
  git(scratch, 'add -f build/kept');
  const chat = await rig.newChat();
  await chat.preview(await chat.turn('echo SECRET2 >.env'));
  expect([await holds('SECRET'), await holds('OUTPUT'), await holds('TRACKED')]).toEqual([
    false,
    false,
    true,
  ]);
});

test('a heap of untracked data is left out, and the source beside it is not', async () => {
  makeRepository(scratch);
  await rig.shell(
    'mkdir data; for i in $(seq 128); do echo DATA$i >data/$i; truncate -s 16M data/$i; done; echo SOURCE >data/load.py',
  );
  await (await rig.newChat()).turn();
  expect([await holds('DATA'), await holds('SOURCE')]).toEqual([false, true]);
});

test('worktrees of one repository share a store, and one inside the folder is not copied twice', async () => {
  makeRepository(scratch);
  git(scratch, 'worktree add -q inner');
  const chat = await rig.newChat();
  const inner = await rig.newChat({ folder: scratch.path('inner') });
  const turnID = await chat.turn(() => inner.turn('echo x >>README.md'));
  expect([stores().length, await chat.list({ type: 'turn', turnID })]).toEqual([1, []]);
});

test('turns that each change 4 KB of a 5 MiB file take about the room of one copy', async () => {
  makeRepository(scratch);
  const content = randomBytes(5 * 2 ** 20);
  scratch.write('model.bin', content);
  const first = Buffer.from(content);
  const chat = await rig.newChat();
  const turnIDs = [];
  for (let turn = 0; turn < 10; turn++) {
    randomBytes(4096).copy(content, turn * 50_000);
    turnIDs.push(await chat.turn(() => chat.write('model.bin', content)));
  }
  await packed(chat);
  expect(await storedMegabytes()).toBeLessThan(15);
  await chat.goBack(turnIDs[0]);
  expect(readFileSync(scratch.path('model.bin')).equals(first)).toBe(true);
});

test('over the budget the oldest checkpoints go, and the newest still restore', async () => {
  rig = new CheckpointRig(scratch, { budgetBytes: 3 * 2 ** 20 });
  const chat = await rig.newChat();
  const turnIDs = [];
  for (let turn = 0; turn < 8; turn++) turnIDs.push(await chat.turn('head -c 500000 /dev/urandom >noise'));
  const before = treeOf(scratch.project);
  const last = await chat.turn('echo x >noise');
  expect([await rig.stores.tidy(), await chat.preview(turnIDs[0])]).toEqual([true, null]);
  expect(await storedMegabytes()).toBeLessThan(3.5);
  await chat.goBack(last);
  expect(treeOf(scratch.project)).toEqual(before);
});

test('erasing a chat prunes what only it held, and the last one takes the store with it', async () => {
  const [erased, kept] = [await rig.newChat(), await rig.newChat()];
  await erased.turn('echo PRIVATE >file', 'rm file');
  const turnID = await kept.turn('rm README.md');
  await rig.stores.eraseChat(erased.id);
  await rig.stores.tidy();
  await kept.goBack(turnID);
  expect([await holds('PRIVATE'), existsSync(scratch.path('README.md'))]).toEqual([false, true]);
  await rig.stores.eraseChat(kept.id);
  await rig.stores.forgetFolder(scratch.project);
  expect(stores()).toEqual([]);
});

test('pruning waits for objects that have no ref yet', async () => {
  const chat = await rig.newChat();
  await chat.turn();
  await rig.stores.eraseChat(chat.id);
  await rig.stores.use(scratch.project, async ({ store }) => {
    const id = await store.saveText('not kept yet');
    expect([await rig.stores.tidy(), await store.hasAll([id])]).toEqual([false, true]);
  });
});

test('a damaged or locked index costs only a slower scan', async () => {
  const chat = await rig.newChat();
  await chat.turn();
  await rig.shell('cd checkpoints/*/folders/*; echo junk >index; touch index.lock', scratch.data);
  await chat.goBack(await chat.turn('rm README.md'));
  expect([existsSync(scratch.path('README.md')), await chat.notices()]).toEqual([true, []]);
});

test('a prompt and a quit go on without a checkpoint that hangs, and the turn says so', async () => {
  writeFileSync(
    join(scratch.bin, 'git'),
    '#!/bin/sh\ncase "$*" in *diff-files*) sleep 1000;; esac\nexec /usr/bin/git "$@"\n',
    { mode: 0o755 },
  );
  const chat = await rig.newChat();
  await chat.begin();
  chat.emit('sessionEnd');
  expect(await chat.notices()).toEqual([expect.stringContaining('without a checkpoint')]);
  // This waits for the hanging scan unless closing has ended it.
  await rig.close();
});

test.each([
  ['ls -la && git status --short | head -5', true],
  ['until [ -e ../over ]; do sleep 0.2; done', true],
  ['grep -rn "a > b; rm" src 2>/dev/null', true],
  ["sed -n '1,20p' file; find . -name '*.ts'", true],
  ['echo x >file', false],
  ['echo x 2>&1 >>file', false],
  ['cat a | tee b', false],
  ['ls $(rm x)', false],
  ['ls; npm test', false],
  ['find . -delete', false],
  ['sed -n 1p -i file', false],
  ['git diff --output=patch', false],
  ['git stash', false],
])('%s only reads: %s', (command, expected) => expect(isReadOnlyCommand(command)).toBe(expected));
