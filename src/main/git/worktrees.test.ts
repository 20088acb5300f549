import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { git, makeRepository } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';
import { findRepository } from './repository.ts';
import { unsavedWork } from './worktree/unsaved-work.ts';
import { addWorktree, removeWorktree } from './worktrees.ts';

let scratch, root;
const FUNCTIONS = 'save() { echo "$1" >>"$1"; git add "$1"; git commit -qm "$1"; }';
const shell = (script, cwd = root) =>
  execFileSync('/bin/sh', ['-ec', `${FUNCTIONS}\n${script}`], { cwd, env: scratch.env, stdio: 'pipe' });
const at = (folder) => findRepository(folder, scratch.env);
const add = async (branch = 'side') => addWorktree(await at(scratch.project), root, branch, ['.env']);
const unsaved = async () => unsavedWork(await at(root), await at(scratch.project));
const remove = async () => removeWorktree(await at(root), await at(scratch.project), true);
const branches = () => git(scratch, 'branch --format="%(refname:short)"').split('\n');

beforeEach(() => {
  scratch = new Scratch('');
  root = join(scratch.root, 'tree');
  scratch.write('.gitignore', '.env\ndata\nnode_modules\ntarget\n');
  scratch.write('.env', 'KEY=1');
  makeRepository(scratch);
  shell(
    `git clone -q . ../library; git submodule -q add "$PWD/../library" vendor; git commit -qm Vendor
    git clone -q --bare . ../origin; git remote add origin "$PWD/../origin"; git fetch -q`,
    scratch.project,
  );
});
afterEach(() => scratch.remove());

const SUBMODULE = 'git submodule -q update --init; cd vendor';
const history = (path, losses) => ({
  histories: [{ path, commitCount: 0, branches: [], stashCount: 0, operation: null, ...losses }],
});

test.each([
  ['edits and new files', 'echo x >README.md; echo x >"a b"', { uncommitted: ['README.md', 'a b'] }],
  [
    'an assume-unchanged edit',
    'git update-index --assume-unchanged README.md .gitignore; echo x >README.md',
    { uncommitted: ['README.md'] },
  ],
  [
    'a skip-worktree edit',
    'git update-index --skip-worktree README.md; echo x >README.md',
    { uncommitted: ['README.md'] },
  ],
  [
    'ignored files that are no copies',
    'echo -n KEY=2 >.env; mkdir data; echo 1 >data/a',
    { ignored: ['.env', 'data/'] },
  ],
  [
    'ignored data that the project only links to',
    'mkdir data; echo 1 >data/a; ln -s "$PWD/data" ../project/data',
    { ignored: ['data/'] },
  ],
  ['an unmerged branch', 'save a; save b', { keptBranch: { name: 'side', commitCount: 2 } }],
  [
    'a commit after a squash',
    'save a; save b; cd ../project; git merge -q --squash side; git commit -qm All; cd ../tree; save c',
    { keptBranch: { name: 'side', commitCount: 3 } },
  ],
  ['a detached HEAD', 'git switch -q --detach; save a', history('', { commitCount: 1 })],
  [
    'a detached HEAD that was left',
    'git switch -q --detach; save a; git switch -q side',
    history('', { commitCount: 1 }),
  ],
  [
    'a rebase',
    'GIT_SEQUENCE_EDITOR="echo break >" git rebase -qi HEAD',
    history('', { operation: 'rebase' }),
  ],
  ['a bisection', 'git bisect start', history('', { operation: 'bisect' })],
  [
    'a merged commit of a submodule',
    `${SUBMODULE}; save a; cd ..; git commit -qam Bump; git -C ../project merge -q side`,
    history('vendor', { commitCount: 1 }),
  ],
  [
    'a submodule’s branch',
    `${SUBMODULE}; git switch -qc idea; save a; git switch -q main`,
    history('vendor', { commitCount: 1, branches: ['idea'] }),
  ],
  [
    'a submodule’s stashes',
    `${SUBMODULE}; for n in 1 2; do echo $n >README.md; git stash -q; done`,
    history('vendor', { stashCount: 2 }),
  ],
  [
    'a submodule’s files, whatever the settings hide',
    `git config submodule.vendor.ignore all; ${SUBMODULE}; echo x >new; echo x >.env`,
    { uncommitted: ['vendor/new'], ignored: ['vendor/.env'] },
  ],
  [
    'a deinitialised submodule',
    `${SUBMODULE}; save a; cd ..; git submodule -q deinit -f vendor`,
    history('vendor', { commitCount: 1 }),
  ],
  ['files where a submodule is not checked out', 'echo x >vendor/notes', { uncommitted: ['vendor/'] }],
  [
    'a nested repository',
    'git init -q inner; cd inner; save a; echo x >b',
    { uncommitted: ['inner/b'], ...history('inner', { commitCount: 1, branches: ['main'] }) },
  ],
  [
    'a repository in an ignored folder',
    'git clone -q ../library data/clone; cd data/clone; save a',
    history('data/clone', { commitCount: 1, branches: ['main'] }),
  ],
  ['a damaged repository', 'mkdir -p data/.git; echo x >data/a', { uncommitted: ['data/'] }],
])('a removal asks about %s', async (_, script, expected) => {
  await add();
  shell(script);
  const nothing = { uncommitted: [], ignored: [], histories: [], keptBranch: null };
  expect(await unsaved()).toEqual({ ...nothing, ...expected, fingerprint: expect.any(String) });
});

test.each([
  ['a copied file and a clean submodule', SUBMODULE],
  ['a pushed branch', 'save a; git push -q origin side'],
  ['a tagged commit', 'git switch -q --detach; save a; git tag kept'],
  ['a stash, which the project shares', 'echo x >README.md; git stash -q'],
  ['a rebased branch', 'save a; save b; cd ../project; save c; git cherry-pick main..side'],
  [
    'a branch that was squashed on the remote',
    'save a; save b; cd ../project; save c; git merge -q --squash side; git commit -qm All; save a; git push -q origin main; git reset -q --hard HEAD~3',
  ],
  [
    'dependencies and caches',
    'mkdir -p node_modules/a src/node_modules target data; touch node_modules/a/b src/node_modules/c target/CACHEDIR.TAG target/d',
  ],
  ['a sparse checkout', 'git sparse-checkout set none'],
  ['a clone with no work in it', 'git clone -q ../library inner'],
  [
    'a submodule’s commit that the project has fetched',
    `${SUBMODULE}; git switch -qc idea; save a; git switch -q main; git -C ../../project/vendor fetch -q "$PWD" idea:idea`,
  ],
])('a removal does not ask about %s', async (_, script) => {
  await add();
  shell(script);
  expect(await unsaved()).toBeNull();
});

test('the fingerprint changes with the work, also under the same names', async () => {
  await add();
  shell('git switch -q --detach; save a; echo 1 >new; mkdir data; echo 1 >data/a');
  const seen = [];
  for (const script of ['true', 'echo 22 >new', 'echo 1 >data/b', 'git commit -q --amend -m Other', 'true']) {
    shell(script);
    seen.push((await unsaved()).fingerprint);
  }
  expect(seen.map((each) => seen.indexOf(each))).toEqual([0, 1, 2, 3, 3]);
});

test('a lock is told of, and never overridden', async () => {
  await add();
  shell('git worktree lock --reason "On a USB stick" .');
  await expect(unsaved()).rejects.toThrow(/locked by .+: “On a USB stick”/);
  await expect(remove()).rejects.toThrow('locked');
  expect(existsSync(root)).toBe(true);
});

test.each([
  ['is merged', `${SUBMODULE}; cd ..; save a; git -C ../project merge -q side`, []],
  ['is merged on the remote', 'save a; git push -q origin side:main', []],
  ['is only pushed', 'save a; git push -qu origin side', ['side']],
  ['is unmerged', 'save a', ['side']],
  ['was renamed, and its name used again', 'git branch -m real/name; git branch side', ['side']],
  ['was left for another', 'git switch -qc mine', ['mine']],
  ['was copied', 'git branch -c a-copy', ['a-copy']],
  [
    'was deleted, and its name used again',
    'git switch -q --detach; git branch -qD side; git switch -qc side',
    ['side'],
  ],
])('after a removal where the branch %s, the user’s own remain', async (_, script, left) => {
  await add();
  shell(script);
  await remove();
  expect([existsSync(root), branches()]).toEqual([false, ['main', ...left].sort()]);
});

test('the merged branch of a worktree that an earlier version made is deleted', async () => {
  git(scratch, 'worktree add -q -b side ../tree HEAD && git branch -m side renamed');
  await remove();
  expect(branches()).toEqual(['main']);
});

describe('a failed creation', () => {
  const hook = (script) =>
    `printf '#!/bin/sh\\n${script}\\n' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`;
  test.each([
    [
      'a filter',
      'git config filter.crypt.smudge false; git config filter.crypt.required true; echo "*.md filter=crypt" >.git/info/attributes',
      /smudge/,
    ],
    ['a hook', hook('touch made; echo Refused >&2; exit 1'), /Refused/],
    ['a copy', hook('mkdir .env'), /directory/],
    ['the name', 'git branch side', /already exists/],
  ])('leaves all as it was when %s fails', async (_, script, reason) => {
    shell(script, scratch.project);
    const state = () => [branches(), git(scratch, 'worktree list'), existsSync(root)];
    const before = state();
    await expect(add()).rejects.toThrow(reason);
    expect(state()).toEqual(before);
  });

  test.each(['-D', 'HEAD', 'a..b', '@{-1}'])('is told at once for the name %s', async (name) => {
    git(scratch, 'switch -qc other && git switch -q main');
    await expect(add(name)).rejects.toThrow('cannot be the name of a branch');
  });
});
