import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, git, gitState, makeRepository } from './support/repository.ts';
import { callTool, gate, run, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const pane = (parley) => parley.page.getByRole('complementary', { name: 'Changes' });
const files = (parley) => pane(parley).getByRole('group', { name: 'Files' }).getByRole('button');

async function runInTurn(parley, model, command) {
  model.reply([run(command)], [say('Changed.')]);
  await parley.send('Change things');
  await parley.button('Allow').click();
  await expect(parley.transcript).toContainText('Changed.');
}

const LAYOUTS = {
  'a repository with staged work, a stash and a submodule'(scratch) {
    makeRepository(scratch);
    git(
      scratch,
      `clone -q . ../library && git submodule -q add ../library vendor && git commit -qm Vendor
      echo stashed >>README.md && git stash -q && echo staged >>README.md && git add README.md`,
    );
    return { top: scratch.project, inner: 'vendor/README.md' };
  },
  'a repository with no commit yet'(scratch) {
    makeRepository(scratch, { commits: false });
    git(scratch, 'add README.md');
    return { top: scratch.project, inner: 'src/greet.js' };
  },
  'a subfolder of a repository'(scratch) {
    scratch.write('../.gitignore', '/*\n!/project\n');
    makeRepository(scratch, { at: scratch.root });
    return { top: scratch.root, inner: 'src/greet.js' };
  },
};

for (const [layout, setUp] of Object.entries(LAYOUTS)) {
  test(`in ${layout}, what a command changed is shown, restored exactly and brought back`, async ({
    parley,
    model,
    scratch,
  }) => {
    scratch.write('.gitattributes', '* text=auto\n');
    scratch.write('-crlf 世界.txt', 'one\r\ntwo\r\n');
    scratch.write('run.sh', 'echo hi\n');
    chmodSync(scratch.path('run.sh'), 0o750);
    symlinkSync('README.md', scratch.path('link'));
    const { top, inner } = setUp(scratch);
    const [before, state] = [filesIn(scratch.project), gitState(scratch, top)];
    await parley.open();
    await runInTurn(
      parley,
      model,
      `printf 'one\\nTWO\\n' >'./-crlf 世界.txt'; chmod 644 run.sh; ln -sf run.sh link; printf '\\0' >new.bin; echo more >>${inner}`,
    );

    await parley.button('5 files changed').click();
    await expect(files(parley)).toHaveText([
      /-crlf 世界.txt \+2 −2/,
      /link/,
      /new.bin binary/,
      /run.sh/,
      new RegExp(inner),
    ]);
    await expect(pane(parley).locator('[data-change="+"]')).toHaveText(['one', 'TWO']);
    const after = filesIn(scratch.project);

    await parley.button('Edit and go back').click();
    await parley.page.getByRole('checkbox', { name: 'Rewind the conversation' }).uncheck();
    await expect(parley.page.getByRole('list', { name: 'Files to restore' })).toContainText('Delete new.bin');
    await parley.button('Go back').click();
    await expect(parley.page.getByText('Restored 5 files.')).toBeVisible();
    expect(filesIn(scratch.project)).toEqual(before);

    await parley.restart();
    await parley.button('Show or hide changes').click();
    await parley.page.getByRole('combobox', { name: 'Changes of' }).selectOption({ index: 3 });
    await parley.button('Undo…').click();
    await parley.button('Undo the restore').click();
    await expect(parley.page.getByText('Restored 5 files.')).toBeVisible();
    expect([filesIn(scratch.project), gitState(scratch, top)]).toEqual([after, state]);
  });
}

test('comments go with the next prompt, a file is reverted, and chosen files are committed', async ({
  parley,
  model,
  scratch,
}) => {
  makeRepository(scratch);
  await parley.open();
  await runInTurn(
    parley,
    model,
    'echo Changed >README.md; seq 20000 >big.txt; echo x >junk; mv src/greet.js src/hi.js',
  );
  await parley.page.keyboard.press('ControlOrMeta+d');
  await expect(files(parley)).toHaveText([/README/, /big.txt \+20000/, /junk/, /src\/greet.js → src\/hi.js/]);
  await parley.button('Show side by side').click();
  await files(parley).nth(1).click();
  await parley.button('Comment on line 2').click();
  await parley.page.keyboard.type('Why two?\n');
  expect(await pane(parley).locator('[data-change]').count()).toBeLessThan(200);
  await parley.converse('See my comment', 'OK.');
  expect(model.requests.at(-1).includes('big.txt:2: Why two?')).toBe(true);

  await parley.page.getByRole('combobox', { name: 'Changes of' }).selectOption('Uncommitted');
  await files(parley).filter({ hasText: 'junk' }).click();
  await parley.button('Revert file').click();
  await parley.button('Revert').click();
  await expect(files(parley)).toHaveCount(3);
  await expect(parley.page.getByRole('list', { name: 'Attachments' })).toContainText('I restored 1 file');
  await parley.page.getByRole('checkbox', { name: 'Commit big.txt' }).uncheck();
  await parley.page.getByRole('textbox', { name: 'Describe the commit' }).fill('Rename and reword');
  await parley.button('Commit 2 files').click();
  await expect(files(parley)).toHaveText([/big.txt/]);
  expect(git(scratch, 'log -1 --format=%s && git status --porcelain')).toBe('Rename and reword\n?? big.txt');

  await parley.chooseFromMenu('deleteChat');
  await expect(parley.button('Undo')).toHaveCount(2);
  await parley.end();
  expect(readdirSync(join(scratch.data, 'checkpoints'))).toEqual([]);
});

test('a restore waits for another chat in the folder, and warns of what the user has changed since', async ({
  parley,
  model,
  scratch,
}) => {
  makeRepository(scratch);
  await parley.open();
  await runInTurn(parley, model, 'echo agent >README.md');
  await expect(parley.button('1 file changed')).toBeVisible();
  scratch.write('README.md', 'user\n');
  const more = gate();
  model.reply([say('Busy'), more]);
  await parley.newChat();
  await parley.send('Other work');
  await expect(parley.transcript).toContainText('Busy');

  await parley.chats.getByRole('button', { name: 'Change things' }).click();
  await parley.button('Edit and go back').click();
  const dialog = parley.page.getByRole('dialog');
  const file = dialog.getByRole('checkbox', {
    name: 'README.md Changed by you or another program, and by the agent',
  });
  await expect(file).not.toBeChecked();
  await file.check();
  await expect(dialog).toContainText('Waiting for the agents in this folder to stop: “Other work”.');
  await expect(parley.button('Go back')).toBeDisabled();
  more.open();
  await parley.button('Go back').click();
  await expect(parley.message).toHaveValue('Change things');
  expect(git(scratch, 'status --porcelain')).toBe('');
});

test('outside a repository the pane shows a turn’s changes', async ({ parley, model, scratch }) => {
  model.reply([callTool('Write', { file_path: scratch.path('notes.txt'), content: 'one\n' })]);
  await parley.open();
  await parley.send('Go');
  await parley.button('Allow').click();
  await parley.button('1 file changed').click();
  await expect(pane(parley).locator('[data-change="+"]')).toHaveText('one');
});
