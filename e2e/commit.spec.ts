import { git, makeRepository } from './support/repository.ts';
import { expect, test } from './support/test.ts';

const pane = (parley) => parley.page.getByRole('complementary', { name: 'Changes' });
const tick = (parley, name) => pane(parley).getByRole('checkbox', { name, exact: true });
const field = (parley, name) => pane(parley).getByRole('textbox', { name, exact: true });
const scope = (parley) => parley.page.getByRole('combobox', { name: 'Changes of' });
const SIDE = `switch -qc side; echo side >README.md; echo x >new; git add -A; git commit -qm Side
  git switch -q main; echo main >README.md; git commit -qam Main`;

async function openPane(parley) {
  await parley.open();
  await parley.button('Show or hide changes').click();
}

test('the message, ticks and a half-typed comment outlast another scope, another chat and a restart', async ({
  parley,
  scratch,
}) => {
  makeRepository(scratch);
  scratch.write('a.txt', 'a\n');
  scratch.write('b.txt', 'one\ntwo\n');
  await openPane(parley);
  await parley.converse('First', 'OK.');
  await scope(parley).selectOption('Uncommitted');
  await tick(parley, 'Commit b.txt').uncheck();
  await field(parley, 'Describe the commit').fill('A careful message');
  await pane(parley).getByRole('button', { name: 'b.txt' }).click();
  await parley.button('Comment on line 2').click();
  await parley.page.keyboard.type('Why t');

  async function expectAllKept() {
    await scope(parley).selectOption('Uncommitted');
    await expect(field(parley, 'Describe the commit')).toHaveValue('A careful message');
    await expect(field(parley, 'Comment')).toHaveValue('Why t');
    await expect(tick(parley, 'Commit a.txt')).toBeChecked();
    await expect(tick(parley, 'Commit b.txt')).not.toBeChecked();
  }
  await scope(parley).selectOption('Last turn');
  await expect(pane(parley)).toContainText('during the turn');
  await expectAllKept();

  await parley.newChat();
  await expect(field(parley, 'Describe the commit')).toHaveValue('');
  await parley.chats.getByRole('button', { name: 'First' }).click();
  await expect(parley.transcript).toContainText('OK.');
  await expectAllKept();

  scratch.write('b.txt', 'one\nchanged\n');
  await parley.restart();
  await parley.button('Show or hide changes').click();
  await expectAllKept();
  await expect(pane(parley)).toContainText('another version of b.txt:2');
  await field(parley, 'Comment').press('Enter');
  await expect(parley.page.getByRole('list', { name: 'Attachments' })).toContainText('b.txt:2: Why t');
  await expect(field(parley, 'Comment')).toBeHidden();
});

test('a file that appears later is not ticked, and one that has changed is shown again before it is committed', async ({
  parley,
  scratch,
}) => {
  makeRepository(scratch);
  scratch.write('README.md', 'seen\n');
  await openPane(parley);
  await expect(tick(parley, 'Commit README.md')).toBeChecked();
  scratch.write('token.txt', 'x');
  await parley.button('Refresh').click();
  await expect(tick(parley, 'Commit token.txt')).not.toBeChecked();

  await field(parley, 'Describe the commit').fill('Reword');
  await expect(pane(parley).locator('[data-change="+"]')).toHaveText('seen');
  scratch.write('README.md', 'unseen\n');
  await parley.button('Commit 1 file').click();
  await expect(pane(parley).getByRole('alert')).toContainText('changed since it was shown: README.md');
  await expect(pane(parley).locator('[data-change="+"]')).toHaveText('unseen');
  await parley.button('Commit 1 file').click();
  await expect(tick(parley, 'Commit README.md')).toBeHidden();
  await expect(tick(parley, 'Commit token.txt')).not.toBeChecked();
  expect(git(scratch, 'show HEAD:README.md && git status --porcelain')).toBe('unseen\n?? token.txt');
});

test('a merge shows its conflict, and is committed once the user has resolved and ticked it', async ({
  parley,
  scratch,
}) => {
  makeRepository(scratch);
  git(scratch, `${SIDE}; ! git merge side`);
  await openPane(parley);
  await expect(pane(parley).getByRole('status')).toContainText('A merge is in progress');
  await expect(pane(parley).getByRole('button', { name: 'README.md conflict' })).toBeVisible();
  await tick(parley, 'All files').uncheck();
  await tick(parley, 'All files').check();
  await field(parley, 'Describe the commit').fill('Merge side');
  await parley.button('Commit 1 file').click();
  await expect(pane(parley).getByRole('alert')).toContainText('Resolve these conflicts first');

  await tick(parley, 'Commit README.md').check();
  scratch.write('README.md', 'both\n');
  await parley.button('Refresh').click();
  await expect(tick(parley, 'Commit README.md')).not.toBeChecked();
  await tick(parley, 'Commit README.md').check();
  await parley.button('Commit 2 files').click();
  await expect(pane(parley)).toContainText('No changes.');
  await expect(pane(parley).getByRole('status')).toBeHidden();
  expect(git(scratch, 'show HEAD:README.md && git log --merges --format=%s && git status --porcelain')).toBe(
    'both\nMerge side',
  );
});

test('a merge that changes no file can be committed', async ({ parley, scratch }) => {
  makeRepository(scratch);
  git(scratch, `${SIDE}; git merge -s ours --no-commit side`);
  await openPane(parley);
  await field(parley, 'Describe the commit').fill('Keep ours');
  await parley.button('Commit the merge').click();
  await expect(parley.page.getByText('Committed the merge')).toBeVisible();
  expect(git(scratch, 'log --merges --format=%s')).toBe('Keep ours');
});
