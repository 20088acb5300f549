import { renameSync } from 'node:fs';
import { sample } from '@parley/agent-chat/testing';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { CheckpointRig } from '../../../e2e/support/checkpoint-rig.ts';
import { git, makeRepository, treeOf } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';

let scratch, rig;
beforeEach(() => {
  scratch = new Scratch('');
  makeRepository(scratch);
  rig = new CheckpointRig(scratch);
});
afterEach(async () => {
  await rig.close();
  scratch.remove();
});
const refs = () => git(scratch, 'for-each-ref refs/parley');

/** A chat in a subfolder as journal version 2 stored it: a turn, and a restore of one of its files. */
async function storeOldChat() {
  const folder = scratch.path('src');
  const repository = scratch.path('.git');
  const id = await rig.chats.add({ folder, agentKind: 'claude', title: 'Old', updatedAt: 0 });
  const { log } = await rig.chats.get(id);
  async function snapshot(modes) {
    const tree = await rig.shell('export GIT_INDEX_FILE=../old-index; git add src; git write-tree');
    git(scratch, `update-ref refs/parley/${id}/${tree} ${tree}`);
    return { folder, repository, tree, head: git(scratch, 'rev-parse HEAD'), skipped: [], modes };
  }
  const checkpoint = (when, taken) =>
    log.record({
      type: 'checkpoint',
      when,
      snapshot: taken,
      changedFiles: null,
      at: Date.now(),
      turnID: 'turn',
    });

  await rig.shell('echo key >src/key; chmod 600 src/key');
  const command = 'rm key; echo made >made; echo x >>greet.js';
  const start = treeOf(folder);
  log.record(sample('turnStarted', { turnID: 'turn' }));
  checkpoint('before', await snapshot({ 'src/key': 0o600 }));
  log.record(sample('toolCallInputReady', { turnID: 'turn', detail: { type: 'command', command } }));
  await rig.shell(command, folder);
  log.record(sample('sessionEnd', { turnID: 'turn' }));
  const before = await snapshot({});
  checkpoint('after', before);
  const end = treeOf(folder);
  await rig.shell('rm src/made');
  const restore = { at: 1, count: 1, before, after: await snapshot({}), paths: ['src/made'] };
  await log.flush();
  await rig.journal.saveView(id, { repositories: [repository], restores: [restore] });
  return { id, folder, start, end };
}

test('old checkpoints move to the store, their refs go, and they still restore and undo', async () => {
  const { id, folder, start, end } = await storeOldChat();
  await rig.migration.ofAll();
  expect([refs(), rig.errors]).toEqual(['', []]);
  git(scratch, 'gc -q --prune=now');
  const chat = await rig.chat(id);
  expect(await chat.list({ type: 'turn', turnID: 'turn' })).toEqual([
    'modified greet.js',
    'deleted key',
    'added made',
  ]);
  await chat.undo({ at: 1 });
  expect(treeOf(folder)).toEqual(end);
  await chat.goBack('turn');
  expect(treeOf(folder)).toEqual(start);
});

test('a repository that is out of reach is moved at a later launch', async () => {
  const { id, folder, start } = await storeOldChat();
  renameSync(scratch.project, `${scratch.project}-away`);
  await rig.migration.ofAll();
  renameSync(`${scratch.project}-away`, scratch.project);
  rig = new CheckpointRig(scratch, { database: rig.database });
  await rig.chats.restore(await rig.journal.overview());
  await (await rig.chat(id)).goBack('turn');
  expect([treeOf(folder), refs()]).toEqual([start, '']);
});

test('a chat that is erased before it has moved leaves no ref', async () => {
  await rig.migration.discard((await storeOldChat()).id);
  expect(refs()).toBe('');
});
