import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { filesIn, git, makeRepository } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';
import { UncommittedWork } from '../changes/uncommitted-work.ts';
import { findRepository } from './repository.ts';

let scratch;
beforeEach(() => {
  scratch = new Scratch('');
  // With fixed dates, equal commits have equal ids.
  scratch.env.GIT_AUTHOR_DATE = scratch.env.GIT_COMMITTER_DATE = '2020-01-01T00:00:00Z';
  makeRepository(scratch);
});
afterEach(() => scratch.remove());

const shell = (script) =>
  execFileSync('/bin/sh', ['-ec', script], { cwd: scratch.project, env: scratch.env, stdio: 'pipe' });
const hook = (script, name = 'pre-commit') =>
  `printf '#!/bin/sh\\n%s\\n' '${script}' >.git/hooks/${name}; chmod +x .git/hooks/${name}`;
const indexBytes = () =>
  existsSync(scratch.path('.git/index')) && readFileSync(scratch.path('.git/index'), 'hex');

/** Lists the work as the pane does. The result commits `ticked`, or else all but conflicts. */
async function look({ ticked, folder = '' } = {}, work = workIn(folder)) {
  const { head, files } = await work.list('chat');
  expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(ticked ?? []));
  const chosen = files.filter(({ path, isConflicted }) => ticked?.includes(path) ?? !isConflicted);
  return () => work.commit('chat', { head, files: chosen, message: 'Work' });
}
const workIn = (folder) => new UncommittedWork(() => findRepository(scratch.path(folder), scratch.env));

const stateOf = (folder) => ({
  files: filesIn(folder),
  git: git(
    scratch,
    `--no-optional-locks status --porcelain=v2 --branch -uall; git ls-files --stage -t
    git log -1 --format=raw --raw 2>&1 || true; ls .git | grep -E '_HEAD|MERGE_|rebase|sequencer|lock' | grep -v ORIG || true`,
    folder,
  ).split('\n'),
});

const UNBORN = 'rm -rf .git; git init -q';
const EDITS = 'echo new >README.md; echo x >added; echo y >>src/greet.js';
const SIDE = `git switch -qc side; echo side >README.md; echo x >src/side; git add -A; git commit -qm Side; git switch -q main`;
const APART = `${SIDE}; echo x >own; git add own; git commit -qm Main`;
const CLASH = `${SIDE}; echo main >README.md; git commit -qam Main`;
const MERGE = `${CLASH}; ! git merge side`;
const SUBMODULE = `git clone -q . ../library; git submodule -q add "$PWD/../library" vendor; git commit -qm Vendor`;
const STAGING_HOOK = hook('echo 2 >VERSION; echo hook >>README.md; git add VERSION README.md');
const ALL = 'git add -A && git commit -m Work';
const STAGED = 'git commit -m Work';
const only = (paths) => `git add -- ${paths} && git commit -m Work --only -- ${paths}`;

const STOPPED = {
  merge: MERGE,
  'cherry-pick': `${CLASH}; ! git cherry-pick side`,
  rebase: `${CLASH}; git switch -q side; ! git rebase main`,
  revert: `${SIDE}; git merge -q side; echo later >README.md; git commit -qam Later; ! git revert side`,
};
const RESOLVE = 'echo both >README.md; git add README.md';

/** Each has a state, what is ticked, and the same commit in a terminal. */
const CASES = {
  'edits, a new file and a deletion': { state: `${EDITS}; rm README.md`, terminal: ALL },
  'some of the files': { state: EDITS, ticked: ['added'], terminal: only('added') },
  'an unborn branch': { state: UNBORN, terminal: ALL },
  'an unborn branch with another file staged': {
    state: `${UNBORN}; git add src`,
    ticked: ['README.md'],
    terminal: only('README.md'),
  },
  'an unborn branch whose hook fails': {
    state: `${UNBORN}; ${hook('exit 1')}`,
    terminal: STAGED,
    refusal: /./,
  },
  'a detached HEAD': { state: `git switch -q --detach; ${EDITS}`, terminal: ALL },
  'a partly staged file': { state: `${EDITS}; git add -A; echo more >>added`, terminal: ALL },
  'a partly staged file that is not ticked': {
    state: `${EDITS}; git add -A; echo more >>added`,
    ticked: ['README.md'],
    terminal: only('README.md'),
  },
  'a staged change that was undone on disk': {
    state: `cp README.md ../old; ${EDITS}; git add README.md; cp ../old README.md`,
    terminal: only('added src'),
  },
  'renames, staged and not': { state: 'git mv README.md READ; mv src/greet.js hi.js', terminal: ALL },
  'one of two renames': {
    state: 'git mv README.md READ; mv src/greet.js hi.js',
    ticked: ['hi.js'],
    terminal: only('hi.js src/greet.js'),
  },
  'a file and a folder that swap kinds': {
    state: 'rm README.md; mkdir README.md; echo x >README.md/a; mv src lib; ln -s lib src',
    terminal: ALL,
  },
  'a change of mode': { state: 'chmod +x README.md', terminal: ALL },
  'modes that do not count': {
    state: `git config core.fileMode false; ${EDITS}; chmod +x README.md added`,
    terminal: ALL,
  },
  'intent to add': { state: `${EDITS}; git add -N added`, terminal: ALL },
  'intent to add that is not ticked': {
    state: `${EDITS}; git add -N added; git add src`,
    ticked: ['README.md'],
    terminal: only('README.md'),
  },
  'odd names': {
    state: `for name in '*' ':(top)' -a 'a b ' '"q"' 世界 'new\nline' 'back\\slash'; do echo "$name" >"./$name"; done`,
    terminal: ALL,
  },
  'a name that is a wildcard': {
    state: `${EDITS}; echo x >'*'`,
    ticked: ['*'],
    terminal: only("':(literal)*'"),
  },
  'filters and line endings': {
    state: `git config filter.upper.clean 'tr a-z A-Z'; echo '*.txt text filter=upper' >.gitattributes; printf 'a\\r\\n' >a.txt`,
    terminal: ALL,
  },
  'a filter that fails': {
    state: `git config filter.bad.clean false; git config filter.bad.required true; echo 'added filter=bad' >.gitattributes; ${EDITS}; rm README.md`,
    terminal: ALL,
    refusal: /filter/,
  },
  'an ignored file that was added by force': {
    state: 'echo .env >.gitignore; echo x >.env; git add -f .env; echo y >.env',
    terminal: ALL,
  },
  'a file that was untracked and is now ignored': {
    state: 'git rm -q --cached README.md; echo README.md >.gitignore; echo secret >README.md',
    terminal: ALL,
  },
  'the same, beside a staged file that is not ticked': {
    state: 'git rm -q --cached README.md; echo README.md >.gitignore; echo x >staged; git add staged',
    ticked: ['README.md'],
    terminal: `git reset -q staged && ${STAGED} && git add staged`,
  },
  'a split index': {
    state: `git config core.splitIndex true; ${EDITS}; git add src`,
    ticked: ['added'],
    terminal: only('added'),
  },
  'a locked index': { state: `${EDITS}; touch .git/index.lock`, terminal: ALL, refusal: /index\.lock/ },
  'a locked index, with all staged and some ticked': {
    state: `${EDITS}; git add -A; touch .git/index.lock`,
    ticked: ['added'],
    terminal: only('added'),
    refusal: /index\.lock/,
  },
  'a hook that fails': {
    state: `${EDITS}; git add README.md; echo more >>README.md; git add -N added; ${hook('echo Lint failed; exit 1')}`,
    terminal: 'git commit -am Work',
    refusal: /Lint failed/,
  },
  'a hook that stages and then fails': {
    state: `${EDITS}; ${hook('git add -A; exit 1')}`,
    terminal: 'git commit -am Work',
    refusal: /./,
  },
  'a hook that stages': { state: `${EDITS}; ${STAGING_HOOK}`, terminal: ALL },
  'a hook that stages, beside a staged file that is not ticked': {
    state: `${EDITS}; git add added; ${STAGING_HOOK}`,
    ticked: ['README.md'],
    terminal: `git reset -q added && git add README.md && ${STAGED} && git add added`,
  },
  'a hook that edits the message': {
    state: `${EDITS}; ${hook('echo Trailer >>"$1"', 'commit-msg')}`,
    terminal: ALL,
  },
  'a sparse checkout': {
    state: 'git sparse-checkout set --cone lib; mkdir tools; echo x >tools/new; echo y >README.md',
    terminal: `git add --sparse tools README.md && ${STAGED}`,
  },
  'a sparse index, with a staged file that is not ticked': {
    state:
      'git sparse-checkout set --cone --sparse-index lib; echo x >added; git add added; echo y >README.md',
    ticked: ['README.md'],
    terminal: only('README.md'),
  },
  'a merge that reaches outside a sparse checkout': {
    state: `${APART}; git sparse-checkout set --cone lib; git merge --no-commit side`,
    terminal: STAGED,
  },
  'a chat in a subfolder': { state: `${EDITS}; git add README.md`, folder: 'src', terminal: only('src') },
  'a merge that reaches outside the chat’s folder': {
    state: `${APART}; git merge --no-commit side`,
    folder: 'src',
    terminal: STAGED,
  },
  'a conflict outside the chat’s folder': {
    state: MERGE,
    folder: 'src',
    terminal: STAGED,
    refusal: /conflicts.*README/,
  },
  'a submodule at another commit': {
    state: `${SUBMODULE}; git -C vendor commit -q --allow-empty -m On; echo x >vendor/dirty`,
    terminal: ALL,
  },
  'a submodule with changes inside': {
    state: `${SUBMODULE}; echo x >vendor/README.md; ${EDITS}`,
    terminal: ALL,
  },
  'a submodule that was removed': { state: `${SUBMODULE}; git rm -q vendor`, terminal: ALL },
  'a clean merge beside other edits': {
    state: `${APART}; git merge --no-commit side; echo x >added`,
    ticked: ['README.md', 'src/side'],
    terminal: STAGED,
  },
  'a merge that changes nothing': { state: `${CLASH}; git merge -s ours --no-commit side`, terminal: STAGED },
  'a merge with a staged change that was undone on disk': {
    state: `${APART}; git merge --no-commit side; git show HEAD:README.md >README.md`,
    terminal: ALL,
  },
  'a conflict that matches our side': {
    state: `${MERGE}; echo main >README.md`,
    terminal: STAGED,
    refusal: /conflicts.*README/,
  },
  'the same, ticked': {
    state: `${MERGE}; echo main >README.md`,
    ticked: ['README.md', 'src/side'],
    terminal: ALL,
  },
  'a conflict with their deletion': {
    state: `${SIDE}; git rm -q README.md; git commit -qm Gone; git switch -q side; ! git merge main`,
    terminal: STAGED,
    refusal: /conflicts.*README/,
  },
  'a conflict from a stash': {
    state:
      'echo a >README.md; git stash -q; echo b >README.md; git commit -qam B; git stash pop || true; echo x >added; echo y >staged; git add staged',
    ticked: ['added'],
    terminal: STAGED,
    refusal: /conflicts.*README/,
  },
  'a revert without conflicts': { state: `${APART}; git revert --no-commit HEAD`, terminal: STAGED },
  'a rebase that stopped to edit': {
    state: `${APART}; GIT_SEQUENCE_EDITOR='echo break >' git rebase -i HEAD~; ${EDITS}`,
    terminal: ALL,
  },
};
for (const [name, state] of Object.entries(STOPPED)) {
  CASES[`a ${name} with conflicts`] = { state, terminal: STAGED, refusal: /conflicts.*README/ };
  CASES[`a resolved ${name}`] = { state: `${state}; ${RESOLVE}`, terminal: STAGED };
  CASES[`a ${name} that is resolved by a tick`] = {
    state: `${state}; echo both >README.md`,
    ticked: ['README.md', 'src/side'],
    terminal: ALL,
  };
  CASES[`part of a ${name}`] = {
    state: `${state}; ${RESOLVE}`,
    ticked: ['README.md'],
    terminal: 'git commit -m Work --only README.md',
    refusal: ['merge', 'cherry-pick'].includes(name) && /in progress.*src\/side/,
  };
}

describe('Commit does what git does in a terminal', () => {
  test.each(Object.entries(CASES))('%s', async (_, { state, terminal, refusal, ...choice }) => {
    shell(state);
    const twin = join(scratch.root, 'twin');
    cpSync(scratch.project, twin, { recursive: true, verbatimSymlinks: true });
    const { status } = spawnSync('/bin/sh', ['-c', terminal], { cwd: twin, env: scratch.env });
    expect(status !== 0).toBe(Boolean(refusal));

    const before = indexBytes();
    const commit = await look(choice);
    const outcome = await commit().catch(({ message }) => message);
    expect(outcome).toMatch(refusal || /^[0-9a-f]+$/);
    expect(refusal ? indexBytes() : before).toBe(before);
    expect(stateOf(scratch.project)).toEqual(stateOf(twin));
  });
});

describe('what git would commit, but the user has not seen or meant, is refused', () => {
  const SINCE = /another commit, checkout or merge/;
  test.each([
    ['HEAD moved', EDITS, 'git commit -q --allow-empty -m Other', SINCE],
    ['another branch', EDITS, 'git switch -qc other', SINCE],
    ['a merge began', `${APART}; echo x >added`, 'git merge -s ours --no-commit side', SINCE],
    ['a file changed', EDITS, 'echo secret >added', /changed since.*: added/],
    [
      'a file changed, but not its size or time',
      EDITS,
      'cp -p added ../old; echo y >added; touch -r ../old added',
      /changed since.*: added/,
    ],
    ['a file went', EDITS, 'rm added', /changed since.*: added/],
    ['a deleted file came back', 'rm README.md', 'echo x >README.md', /changed since.*: README/],
    [
      'a submodule moved',
      `${SUBMODULE}; git -C vendor commit -q --allow-empty -m 1`,
      'git -C vendor commit -q --allow-empty -m 2',
      /changed since.*: vendor/,
    ],
    ['conflict markers were staged', `${MERGE}; git add -A`, '', /markers.*README/],
  ])('%s', async (_, state, meanwhile, refusal) => {
    shell(state);
    const commit = await look();
    shell(meanwhile);
    const stored = () => [stateOf(scratch.project), git(scratch, 'count-objects')];
    const before = stored();
    await expect(commit()).rejects.toThrow(refusal);
    expect(stored()).toEqual(before);
  });

  test('a ticked conflict still has markers', async () => {
    shell(MERGE);
    await expect((await look({ ticked: ['README.md', 'src/side'] }))()).rejects.toThrow(/markers.*README/);
  });

  test('a file changes while it is being staged', async () => {
    shell(`echo x >a; echo x >b; echo 'a filter=meddle' >.git/info/attributes`);
    const commit = await look();
    shell(`git config filter.meddle.clean 'echo secret >b; cat'`);
    await expect(commit()).rejects.toThrow(/changed since.*: b/);
    expect(git(scratch, 'status --porcelain')).toBe('?? a\n?? b');
  });
});

test('a file that never had a conflict may hold lines that look like markers', async () => {
  scratch.write('fixture', '<<<<<<< ours\n=======\n>>>>>>> theirs\n');
  await (
    await look()
  )();
  expect(git(scratch, 'status --porcelain')).toBe('');
});

test('a commit that overtakes this one is not left staged in reverse', async () => {
  shell(`${EDITS}; ${hook('git commit -qnm Other; echo Overtaken; exit 1')}`);
  await expect((await look())()).rejects.toThrow('Overtaken');
  expect(git(scratch, 'status --porcelain')).toBe('');
});

test('a refusal leaves another process’s lock alone, and says what is still staged', async () => {
  shell(`${EDITS}; ${hook('echo theirs >.git/index.lock; exit 1')}`);
  await expect((await look())()).rejects.toThrow('still staged');
  expect(readFileSync(scratch.path('.git/index.lock'), 'utf8')).toBe('theirs\n');
});

test('of two commits at once, one is made and the other is refused', async () => {
  shell(EDITS);
  const work = workIn('');
  const commits = [await look({ ticked: ['added'] }, work), await look({ ticked: ['README.md'] }, work)];
  const results = await Promise.allSettled(commits.map((commit) => commit()));
  expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    expect.stringContaining('another commit'),
  ]);
  expect(git(scratch, 'show --name-only --format= && git diff --cached --name-only')).toMatch(
    /^(added|README.md)$/,
  );
});

test('a refusal keeps what the user staged while the hook ran', async () => {
  shell(`echo new >README.md; ${hook('echo one >staged; git add staged; echo two >staged; exit 1')}`);
  await expect((await look())()).rejects.toThrow('git commit exited with code 1');
  expect(String(shell('git status --porcelain'))).toBe(' M README.md\nAM staged\n');
});
