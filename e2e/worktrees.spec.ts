import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, git, makeRepository } from './support/repository.ts';
import { callTool, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const losses = (parley) => parley.page.getByRole('dialog').getByRole('listitem');

async function runInTurn(parley, model, command) {
  model.reply([run(command)], [say('Changed.')]);
  await parley.send('Change things');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('Changed.');
}

/** Resolves to its root. */
async function addWorktree(parley, scratch, branch) {
  await parley.button('Start in a new worktree…').click();
  await parley.page.getByRole('textbox', { name: 'Branch' }).fill(branch);
  await parley.button('Create').click();
  await expect(parley.page.getByText(`In a worktree of its own, on ${branch}`)).toBeVisible();
  return git(scratch, `for-each-ref --format="%(worktreepath)" refs/heads/${branch}`);
}

async function askToRemove(parley) {
  await parley.button('Chat actions').click();
  await parley.page.getByRole('menuitem', { name: 'Remove Worktree' }).click();
}

test('two worktree chats edit the same file apart, and a worktree with work in it goes only after asking', async ({
  parley,
  model,
  scratch,
}) => {
  scratch.write('.gitignore', '.env\n*.log\ndata\n');
  scratch.write('.env', 'KEY=1');
  scratch.write('old.log', '');
  makeRepository(scratch);
  await parley.open();
  for (const branch of ['left', 'right']) {
    if (branch === 'right') await parley.newChat();
    await addWorktree(parley, scratch, branch);
    await runInTurn(parley, model, `echo ${branch} >README.md`);
    await expect(parley.button('1 file changed')).toBeVisible();
  }
  const roots = () =>
    Object.fromEntries(
      git(scratch, 'for-each-ref --format="%(refname:short) %(worktreepath)" refs/heads')
        .split('\n')
        .map((line) => [line.split(' ')[0], line.split(' ')[1] ?? '']),
    );
  const { left, right, main } = roots();
  expect([left, right, main].map((root) => readFileSync(join(root, 'README.md'), 'utf8').trim())).toEqual([
    'left',
    'right',
    '# Greeter\n\nSays hello.',
  ]);
  expect(Object.keys(filesIn(left))).toEqual(['.env', '.gitignore', 'README.md', 'src/greet.js']);
  await expect(parley.chats.getByRole('button', { name: /^Change things/ })).toHaveText([/right/, /left/]);

  git(scratch, 'branch --quiet mine && git switch -q mine && mkdir data && echo 1 >data/results', right);
  for (const answer of ['Cancel', 'Remove it anyway']) {
    expect(roots().mine).toBe(right);
    await askToRemove(parley);
    await expect(losses(parley)).toHaveText(['README.md', 'data/']);
    await parley.button(answer).click();
  }
  await expect(parley.transcript).toContainText('The worktree was removed. The branch mine is kept.');
  expect(roots()).toStrictEqual({ left, main, mine: '' });
  await parley.converse('Still there?', 'OK.');
  expect(model.requests.at(-1).userTexts).toContain('Change things');
});

test('a chat follows its agent into a worktree that the agent made, and back', async ({
  parley,
  model,
  scratch,
}) => {
  makeRepository(scratch);
  model.reply([callTool('EnterWorktree', { name: 'side' })]);
  await parley.open();
  await runInTurn(parley, model, 'echo side >README.md');
  await expect(parley.chats).toContainText('worktree-side');
  await parley.button('1 file changed').click();
  await expect(
    parley.page.getByRole('complementary', { name: 'Changes' }).locator('[data-change="+"]'),
  ).toHaveText('side');

  await parley.restart();
  const place = parley.page.getByText('· worktree worktree-side');
  await expect(place).toBeVisible();
  model.reply([callTool('ExitWorktree', { action: 'keep' })], [say('Back.')]);
  await parley.converse('Leave', 'Back.');
  await expect(place).toBeHidden();
});

test('a removal names what is lost and kept, asks again about later work, and stops at a lock', async ({
  parley,
  scratch,
}) => {
  scratch.write('.gitignore', 'data\n');
  makeRepository(scratch);
  git(
    scratch,
    'clone -q . ../library && git submodule -q add "$PWD/../library" vendor && git commit -qm Vendor',
  );
  await parley.open();
  const root = await addWorktree(parley, scratch, 'side');
  git(
    scratch,
    `submodule -q update --init; mkdir data; echo 1 >data/results; cd vendor; git switch -qc idea
    git commit -q --allow-empty -m Idea; echo x >README.md; git stash -q; cd ..; git commit -qam Bump; echo x >README.md`,
    root,
  );
  const dialog = parley.page.getByRole('dialog');
  await askToRemove(parley);
  await expect(losses(parley)).toHaveText(['1 unpushed commit on idea', '1 stash', 'README.md', 'data/']);
  await expect(dialog).toContainText('The branch side is kept, with 1 commit that no other branch has.');

  git(scratch, 'show >later.txt', root);
  await parley.button('Remove it anyway').click();
  await expect(dialog).toContainText(/has changed since you were asked.*later\.txt/);

  git(scratch, 'worktree lock --reason "Being reviewed" .', root);
  await parley.button('Remove it anyway').click();
  await expect(parley.page.getByText(/locked by .*“Being reviewed”/)).toBeVisible();
  await parley.converse('Still here?', 'OK.');

  git(scratch, 'worktree unlock .', root);
  await askToRemove(parley);
  await parley.button('Remove it anyway').click();
  await expect(parley.transcript).toContainText('The worktree was removed. The branch side is kept.');
  expect(existsSync(join(root, '..'))).toBe(false);
});

test('the branch shown follows a rename or a switch, also one made while Parley was closed', async ({
  parley,
  scratch,
}) => {
  makeRepository(scratch);
  await parley.open();
  const root = await addWorktree(parley, scratch, 'first');
  git(scratch, 'branch -m first renamed');
  await expect(parley.page.getByText('In a worktree of its own, on renamed')).toBeVisible();
  git(scratch, 'switch -q --detach', root);
  await expect(parley.chats).toContainText('detached HEAD');
  await parley.end();
  git(scratch, 'switch -qc other', root);
  await parley.launch();
  await expect(parley.chats).toContainText('other');
});

test('a worktree that the agent made goes only once its lock is lifted, and leaves its branch', async ({
  parley,
  model,
  scratch,
}) => {
  makeRepository(scratch);
  model.reply([callTool('EnterWorktree', { name: 'side' })], [say('Entered.')]);
  await parley.open();
  await parley.converse('Enter', 'Entered.');
  await expect(parley.chats).toContainText('worktree-side');
  await askToRemove(parley);
  await expect(parley.page.getByText(/locked by .*“claude session side/)).toBeVisible();
  git(scratch, 'worktree unlock .claude/worktrees/side');
  await askToRemove(parley);
  await expect(parley.transcript).toContainText(
    'The worktree was removed. The branch worktree-side is kept.',
  );
});
