import { execFileSync } from 'node:child_process';
import { existsSync, truncateSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { filesIn, makeRepository } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';
import { findRepository } from './repository.ts';
import { listUncommitted, MAX_COUNTED, MAX_FILE_BYTES, uncommittedHunks } from './uncommitted.ts';

let scratch;
beforeEach(() => {
  scratch = new Scratch('');
  makeRepository(scratch);
});
afterEach(() => scratch.remove());

const shell = (script) =>
  execFileSync('/bin/sh', ['-ec', script], { cwd: scratch.project, env: scratch.env, stdio: 'pipe' });
const repository = () => findRepository(scratch.project, scratch.env);
const list = async () => listUncommitted(await repository());
const hunks = async (...paths) => uncommittedHunks(await repository(), paths);
const rows = ({ files }) =>
  files.map(({ status, path, isConflicted }) => `${isConflicted ? 'conflict' : status} ${path}`);
const CLASH = `git switch -qc side; echo side >README.md; git commit -qam Side; echo x >more; git add more; git commit -qm More
  git switch -q main; echo main >README.md; git commit -qam Main`;

test.each([
  ['a plain repository', ''],
  ['an unborn branch', 'rm -rf .git; git init -q'],
  ['a split index', 'git config core.splitIndex true; git update-index --split-index'],
  ['a sparse index', 'git sparse-checkout set --cone --sparse-index lib'],
  ['a merge', `${CLASH}; ! git merge side`],
])('looking at %s writes nothing to it', async (_, state) => {
  shell(`${state}\necho KEY=secret >.env; mkdir -p src; echo x >src/new; echo more >>README.md`);
  const before = filesIn(scratch.path('.git'));
  expect(rows(await list())).toEqual(expect.arrayContaining(['added .env', 'added src/new']));
  expect(await hunks('.env')).toEqual([{ oldStart: 0, newStart: 1, lines: ['+KEY=secret'] }]);
  expect(filesIn(scratch.path('.git'))).toEqual(before);
});

test('files are compared through the user’s filters, staged or not', async () => {
  shell(`echo '*.txt text eol=crlf' >.gitattributes; printf 'a\\r\\n' | tee same.txt >other.txt; git add -A; git commit -qm Text
    printf 'a\\n' >same.txt; printf 'b\\r\\n' >other.txt; mv src/greet.js src/hi.js; echo y >staged; git add staged`);
  expect(rows(await list())).toEqual(['modified other.txt', 'renamed src/hi.js', 'added staged']);
  expect((await hunks('other.txt'))[0].lines).toEqual(['-a', '+b']);
});

test('the user’s diff settings change neither the list nor a line', async () => {
  shell(`printf '1\\n\\n\\n4\\n5\\n6\\n7\\n8\\n9\\n10\\n11\\n12\\n13\\n' >lines; seq 100 >one; seq 200 300 >two; git add -A; git commit -qm Lines
    printf '1\\n\\n\\nfour\\n5\\n6\\n7\\n8\\n9\\n10\\n11\\n12\\nend\\n' >lines; mv one 1; mv two 2; echo x | tee -a 1 >>2; echo two >../order`);
  const look = async () => [await list(), await hunks('lines'), await hunks('1', 'one')];
  const plain = await look();
  for (const setting of [
    'diff.suppressBlankEmpty true',
    'diff.renameLimit 1',
    'diff.renames false',
    'diff.context 0',
    'diff.interHunkContext 9',
    'diff.noprefix true',
    'diff.external false',
    'diff.orderFile ../order',
    'color.ui always',
    'status.showUntrackedFiles no',
    'status.showStash true',
  ])
    shell(`git config ${setting}`);
  scratch.env.GIT_DIFF_OPTS = '--unified=0';
  expect(await look()).toEqual(plain);
});

test('a line that looks like the start of a patch stays in its hunk', async () => {
  scratch.write('patch', 'a\rdiff --git a b\nlast\n');
  expect((await hunks('patch'))[0].lines).toEqual(['+a\rdiff --git a b', '+last']);
});

test('much untracked data is listed or named, and not read', async () => {
  const sparseFile = (name, size) => [scratch.write(name, ''), truncateSync(scratch.path(name), size)];
  for (let n = 100; n < 300; n++) sparseFile(`data/${n}`, Math.floor(MAX_COUNTED.bytes / 3));
  sparseFile('huge', MAX_FILE_BYTES + 1);
  shell(`echo more >>README.md; git config filter.spy.clean 'touch ../read; cat'
    printf 'huge filter=spy\\ndata/2* filter=spy\\n' >.git/info/attributes`);
  const { files, skipped } = await list();
  expect([files.length, skipped, files[0].lines]).toEqual([201, ['huge'], { added: 1, removed: 0 }]);
  expect(files.at(-1)).toMatchObject({ path: 'data/299', status: 'added', isUncounted: true });
  await expect(hunks('huge')).rejects.toThrow('20 MiB');
  expect(existsSync(scratch.path('../read'))).toBe(false);
});

test('what this repository cannot commit is named, and hides nothing else', async () => {
  shell(`git clone -q . ../library; git submodule -q add "$PWD/../library" vendor; git commit -qm Vendor
    echo x >vendor/new; git init -q inner; echo x >added`);
  const changes = await list();
  expect([rows(changes), changes.skipped]).toEqual([['added added'], ['inner/', 'vendor/']]);
});

test.each([
  ['merge', 'git merge side'],
  ['rebase', 'git rebase side'],
  ['rebase', 'git rebase --apply side'],
  ['cherry-pick', 'git cherry-pick side~'],
  ['revert', 'git revert side~'],
  ['am', 'git format-patch -1 --stdout side~ | git am -3'],
])('a %s in progress is shown with its conflict (%s)', async (name, command) => {
  shell(`${CLASH}; ${command} || git show HEAD:README.md >README.md`);
  const changes = await list();
  expect([changes.head.operation.name, rows(changes)[0]]).toEqual([name, 'conflict README.md']);
});

test('a series of cherry-picks is still in progress after one is committed', async () => {
  shell(`${CLASH}; git cherry-pick side~ side || git commit -qam Picked`);
  expect((await list()).head.operation).toEqual({ name: 'cherry-pick', takesAllStaged: false });
});
