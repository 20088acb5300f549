import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { CheckpointRig, DEFAULTS } from '../../../e2e/support/checkpoint-rig.ts';
import { git, makeRepository, treeOf } from '../../../e2e/support/repository.ts';
import { GREET_SOURCE, Scratch } from '../../../e2e/support/scratch.ts';
import { applyChanges } from './apply.ts';

let scratch, rig, chat;
beforeEach(async () => {
  scratch = new Scratch('');
  scratch.write('.gitignore', '.env\n*.log\ndata/\nnode_modules/\n');
  makeRepository(scratch);
  rig = new CheckpointRig(scratch);
  chat = await rig.newChat();
});
afterEach(async () => {
  vi.useRealTimers();
  await rig.close();
  await rig.shell('chmod -R u+rwx .');
  scratch.remove();
});
const read = (path) => (existsSync(scratch.path(path)) ? readFileSync(scratch.path(path), 'utf8') : null);
const tree = () => treeOf(scratch.project);
const user = (script) => () => rig.shell(script);
const allTicked = async (turnID) => ({ ticked: (await chat.preview(turnID)).files, unticked: [] });

describe('whose change it is', () => {
  test('the agent’s edits and commands are ticked, and what the user saved meanwhile is not', async () => {
    const turnID = await chat.turn(
      user('echo mine >notes'),
      () => chat.write('docs/new.md', 'agent'),
      'echo agent >>README.md',
      user('echo mine >>src/greet.js; rm .gitignore'),
    );
    await rig.shell('echo later >between');
    expect(await chat.rows(turnID)).toEqual([
      '[ ] bringBack .gitignore: Changed by you or another program',
      '[x] revert README.md: The agent ran echo agent >>README.md',
      '[x] delete docs/new.md: Edited by the agent',
      '[ ] delete notes: Changed by you or another program',
      '[ ] revert src/greet.js: Changed by you or another program',
    ]);
    await chat.goBack(turnID);
    expect(git(scratch, 'status --porcelain')).toBe('D .gitignore\n M src/greet.js\n?? between\n?? notes');
    expect(existsSync(scratch.path('docs'))).toBe(false);
  });

  test('what the user saved before the agent changed the same file is what comes back', async () => {
    const turnID = await chat.turn(
      user('echo mine >README.md; echo mine >src/greet.js'),
      'echo agent >README.md',
      () => chat.write('src/greet.js', 'agent'),
    );
    await chat.goBack(turnID);
    expect([read('README.md'), read('src/greet.js')]).toEqual(['mine\n', 'mine\n']);
  });

  test('a save while a request waits for approval is the user’s', async () => {
    const turnID = await chat.begin();
    const end = await chat.startCommand('touch made');
    const request = { id: 'request', toolCallID: end.id, detail: { type: 'generic' } };
    chat.emit('approvalRequested', { request });
    await rig.shell('echo mine >notes');
    await chat.checkpoints.tools.beforeAllowing(request);
    await rig.shell('touch made');
    await end();
    await chat.end();
    expect((await chat.rows(turnID)).map((row) => row.split(':')[0])).toEqual([
      '[x] delete made',
      '[ ] delete notes',
    ]);
  });

  test('a save during a command that only reads is the user’s', async () => {
    const turnID = await chat.begin();
    const end = await chat.startCommand('sleep 3 && ls -la | grep "a>b" 2>/dev/null');
    await rig.shell('echo mine >notes');
    await end();
    await chat.end();
    expect(await chat.rows(turnID)).toEqual(['[ ] delete notes: Changed by you or another program']);
  });

  test.each([
    ['npm test', 0, 'theirs'],
    ['sleep 5; echo x >made', 0, 'theirs'],
    ['python3 job.py', 60_000, 'theirs'],
    ['npx prettier --write .', 60_000, 'theirs'],
    ['python3 job.py', 0, 'agent'],
    ['sed -i s/a/b/ no*s', 60_000, 'agent'],
    ['sed -i s/a/b/ *.ts', 60_000, 'theirs'],
    ['npx prettier --write .', 4000, 'agent'],
    ['sleep 100; sed -i s/a/b/ notes', 60_000, 'agent'],
  ])('a change during %s, with %i ms on either side, counts as %s', async (command, ms, whose) => {
    const turnID = await chat.begin();
    vi.useFakeTimers({
      toFake: ['Date'],
      now: Date.now() - ms,
      shouldAdvanceTime: true,
      advanceTimeDelta: 1,
    });
    const end = await chat.startCommand(command);
    await rig.shell('echo x >notes');
    vi.useRealTimers();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
    await end();
    await chat.end();
    expect((await chat.preview(turnID)).files).toMatchObject([{ isTicked: whose === 'agent' }]);
  });

  test('an agent that does not wait has its folder watched, so an earlier save to the same file comes back', async () => {
    chat = await rig.newChat({ agentKind: 'codex' });
    const turnID = await chat.begin();
    await chat.checkpoints.settled;
    await rig.shell('echo mine >README.md');
    await expect.poll(() => rig.journal.checkpoints(chat.id, 'all'), { timeout: 20_000 }).toHaveLength(2);
    appendFileSync(scratch.path('README.md'), 'agent\n');
    await (
      await chat.startCommand('echo agent >>README.md')
    )();
    await chat.end();
    await chat.goBack(turnID);
    expect(read('README.md')).toBe('mine\n');
  });

  test.each([
    ['moved', () => chat.run('mv draft final')],
    ['copied', () => chat.run('(cat draft; echo more) >final; cat draft >>final; rm draft')],
    ['rewritten', () => chat.write('final', 'rewritten').then(() => chat.run('rm draft'))],
  ])('the user’s line survives in a file that the agent has since %s', async (_, act) => {
    const turnID = await chat.turn(() => chat.write('draft', 'agent\n'));
    await rig.shell('echo mine >>draft');
    await chat.turn(act);
    expect((await chat.goBack(turnID)).paths).toEqual([]);
  });

  test('work that the agent’s reset destroyed comes back, and so does its edit after a merge of its own branch', async () => {
    await rig.shell('echo two >README.md; git commit -qam Two; echo uncommitted >README.md');
    await chat.goBack(await chat.turn('git reset -q --hard HEAD~1'));
    expect(read('README.md')).toBe('uncommitted\n');
    const turnID = await chat.turn(
      'git switch -qc own; echo x >own; git add own; git commit -qm Own',
      'git switch -q main',
      'git merge -q own',
    );
    expect(await chat.rows(turnID)).toEqual([expect.stringMatching(/^\[x\] delete own/)]);
  });

  test('a save beside a background task is not ticked, though the task then begins a turn', async () => {
    const turnID = await chat.begin();
    const end = await chat.startCommand('npm run build');
    chat.emit('toolCallProgress', { id: end.id, isBackground: true });
    await chat.end();
    await rig.shell('echo mine >README.md');
    await end();
    await chat.begin('agent');
    await chat.end();
    expect(await chat.rows(turnID)).toEqual([expect.stringMatching(/^\[ \] revert README.md: .*background/)]);
  });

  test('another chat’s work is not ticked, even during this chat’s command', async () => {
    const other = await rig.newChat();
    const turnID = await chat.begin();
    await other.begin();
    const end = await chat.startCommand('make');
    await other.write('edited', 'theirs');
    await other.run('echo theirs >run');
    await rig.shell('echo ours >built');
    await end();
    await Promise.all([chat.end(), other.end()]);
    expect(await chat.rows(turnID)).toEqual([
      '[x] delete built: The agent ran make',
      '[ ] delete edited: Changed by another chat',
      '[ ] delete run: Changed by another chat',
    ]);
  });

  test.each([
    ['a pull', 'git pull -q ../mate main', 'pull'],
    ['a checkout', 'git fetch -q ../mate main:mate; git switch -q mate', 'checkout'],
    [
      'a merge that stops at a conflict',
      'git fetch -q ../mate main; git commit -qam Ours; git merge FETCH_HEAD || true',
      'merge',
    ],
  ])('what %s brought is not ticked', async (_, command, how) => {
    await rig.shell(
      'git clone -q . ../mate; cd ../mate; echo f >feature; echo theirs >README.md; git add -A; git commit -qm Mate',
    );
    if (how === 'merge') await rig.shell('echo ours >README.md');
    const turnID = await chat.turn(`${command}; echo x >own`);
    expect((await chat.rows(turnID)).map((row) => row.replace(/The agent.*/, 'agent'))).toEqual([
      `[ ] revert README.md: Came with git ${how}`,
      `[ ] delete feature: Came with git ${how}`,
      '[x] delete own: agent',
    ]);
  });

  test('what the agent committed itself is ticked', async () => {
    const turnID = await chat.turn('echo x >own; git add own; git commit -qm Own');
    expect(await chat.rows(turnID)).toEqual([expect.stringMatching(/^\[x\] delete own/)]);
  });

  test('after a crash, what was recorded is ticked and the rest is not', async () => {
    const turnID = await chat.begin();
    await chat.run('echo x >recorded');
    await chat.startCommand('make');
    await rig.close();
    await rig.shell('echo x >unknown');
    rig = new CheckpointRig(scratch, { database: rig.database });
    await rig.chats.restore(await rig.journal.overview());
    chat = await rig.chat(chat.id);
    expect(await chat.rows(turnID)).toEqual([
      expect.stringMatching(/^\[x\] delete recorded/),
      expect.stringMatching(/^\[ \] delete unknown: .*interrupted/),
    ]);
  });

  test('an earlier restore is nobody’s change', async () => {
    const first = await chat.turn('echo one >file');
    await chat.goBack(await chat.turn('echo two >file'));
    await chat.turn('echo three >file');
    const restored = await chat.goBack(first);
    await chat.turn();
    await chat.undo(restored);
    expect(await chat.rows(first)).toEqual([expect.stringMatching(/^\[x\] delete file/)]);
  });

  test('a file that changes after the preview is left alone, ticked or not', async () => {
    const turnID = await chat.turn('echo agent >one', user('echo mine >two'));
    const choice = await allTicked(turnID);
    await rig.shell('echo newer >one; echo newer >two');
    expect((await chat.goBack(turnID, { ...choice, ticked: choice.ticked.slice(1) })).paths).toEqual([]);
  });
});

describe('exactness', () => {
  test.each([
    ['a folder that became a link', 'mv src lib; ln -s lib src'],
    ['a file that became a folder', 'mv README.md r; mkdir README.md; mv r README.md/main'],
    ['a folder that became a file', 'mv src/greet.js g; rm -r src; mv g src'],
    ['a swap', 'mv README.md t; mv src/greet.js README.md; mv t src/greet.js'],
    ['permissions alone', 'chmod 600 README.md; chmod 755 private/key; chmod 755 private; chmod 700 src'],
    ['private and empty folders that were deleted', 'rm -r private empty'],
    ['a file in an empty folder', 'echo x >empty/file; mkdir -p new/empty'],
    ['a file in a read-only folder', 'echo x >src/new; chmod 555 src'],
    [
      'odd names and bytes',
      `printf 'a\\r\\n\\0' | tee ./-x '*' ':(top)' $'new\\nline' 世界 __proto__ >README.md`,
    ],
    ['a nested repository', 'echo broken >api/README.md; rm api/src/greet.js'],
    ['a rename to an ignored name', 'mv README.md README.log'],
    ['a reset', 'git reset -q --hard; git clean -qfd -e api'],
  ])('%s: restored, and the restore undone', async (_, command) => {
    await rig.shell(
      'git clone -q . api; mkdir -m 700 private empty; echo key >private/key; chmod 400 private/key; echo x >>README.md',
    );
    const before = tree();
    const turnID = await chat.turn(command);
    const after = tree();
    const restored = await chat.goBack(turnID);
    expect(tree()).toEqual(before);
    await chat.undo(restored);
    expect(tree()).toEqual(after);
  });

  test.each([
    ['a rename', 'mv README.md READ.md', 'echo mine >>READ.md'],
    ['a swap', 'mv README.md t; mv src/greet.js README.md; mv t src/greet.js', 'echo mine >>README.md'],
    ['a moved repository', 'mv vendor third', ':'],
    ['a moved folder', 'mv src lib', 'echo mine >>lib/greet.js'],
    ['a folder with an ignored file', 'mv src lib; ln -s lib src', 'true'],
  ])('%s is left whole when part of it cannot go back', async (_, command, afterwards) => {
    await rig.shell(
      `git clone -q . vendor; echo other >src/other.js; ${afterwards === 'true' ? 'echo key >src/.env' : ''}`,
    );
    const turnID = await chat.turn(command);
    await rig.shell(afterwards);
    const after = tree();
    await chat.goBack(turnID);
    expect(tree()).toEqual(after);
  });

  test('a folder of ignored files in the way stays, and so does the rename that it blocks', async () => {
    const turnID = await chat.turn('mv README.md moved; mkdir README.md; echo x >README.md/out.log');
    expect(await chat.rows(turnID)).toContain('cannot moved: out.log is in the way');
    const after = tree();
    await chat.goBack(turnID, await allTicked(turnID));
    expect(tree()).toEqual(after);
  });

  test('edit tools’ files come back though ignored, inside .git or outside the folder', async () => {
    await rig.shell(
      'echo real >.env; chmod 600 .env; mkdir data; echo rows >data/table; echo rc >../home/.rc; ln -s ../home/.rc link',
    );
    const files = ['.env', 'data/table', '.git/info/exclude', '../home/.rc', 'new.log', '../home/new/file'];
    const [before, texts] = [tree(), files.map(read)];
    const turnID = await chat.turn(...[...files, 'link'].map((name) => () => chat.write(name, 'agent')));
    expect(await chat.list({ type: 'turn', turnID })).toHaveLength(files.length);
    await chat.goBack(turnID);
    expect([tree(), files.map(read), existsSync(join(scratch.home, 'new'))]).toEqual([before, texts, false]);
  });

  test('an ignored file comes back though the agent patched it without waiting', async () => {
    await rig.shell('printf "A=1\\nB=2\\n" >.env');
    chat = await rig.newChat({ agentKind: 'codex' });
    const turnID = await chat.begin();
    await chat.checkpoints.settled;
    writeFileSync(scratch.path('.env'), 'A=1\nB=3\n');
    const hunks = [{ oldStart: 1, newStart: 1, lines: [' A=1', '-B=2', '+B=3'] }];
    await (
      await chat.startTool('edit', { type: 'edit', path: '.env', change: { type: 'patch', hunks } })
    )();
    await chat.end();
    await chat.goBack(turnID);
    expect(read('.env')).toBe('A=1\nB=2\n');
  });

  test('Revert file takes uncommitted work back as git would, and can be undone', async () => {
    await rig.shell(`echo '*.txt text eol=crlf' >.gitattributes; printf 'a\\r\\n' >a.txt; git add -A; git commit -qm A
      printf 'b\\r\\n' >a.txt; chmod 600 a.txt; git mv src/greet.js src/hi.js`);
    const after = tree();
    const restored = await chat.revert({ type: 'uncommitted' }, ['a.txt', 'src/hi.js', 'src/greet.js']);
    expect([tree()['a.txt'], read('src/hi.js'), read('src/greet.js')]).toEqual([
      '100600 a\r\n',
      null,
      GREET_SOURCE,
    ]);
    await chat.undo(restored);
    expect(tree()).toEqual(after);
  });
});

describe('what no checkpoint holds', () => {
  beforeEach(() =>
    rig.shell(
      'echo KEY=real >.env; truncate -s 21M big.csv; mkdir data; echo rows >data/table; echo report >../home/report',
    ),
  );

  test.each([
    ['mv .env .env.local', '.env.local'],
    ['gzip big.csv', 'big.csv.gz'],
    ['cat .env >settings; rm .env', 'settings'],
    ['cp .env backup; echo new >.env', 'backup'],
    ['tar czf archive.tgz data; rm -r data', 'archive.tgz'],
    ['mv data/table .', 'table'],
    ['mv ../home/report .', 'report'],
    ['mv .env README.md', 'README.md'],
    ['gzip -c ../home/report >report.gz && rm ../home/report', 'report.gz'],
  ])('after %s, the only copy stays', async (command, copy) => {
    const turnID = await chat.turn(command, 'echo x >unrelated');
    const content = read(copy);
    expect(await chat.rows(turnID)).toContainEqual(
      expect.stringMatching(`^\\[ \\] \\w+ ${copy}: May be the only copy`),
    );
    await chat.goBack(turnID);
    expect([read(copy), read('unrelated')]).toEqual([content, null]);
  });

  test('a file that the model wrote from an ignored one stays once that is deleted', async () => {
    const turnID = await chat.turn(() => chat.write('secrets.toml', 'key = "real"'), 'rm .env');
    expect((await chat.goBack(turnID)).paths).toEqual([]);
  });

  test.each([
    'sh -c "rm old.log; echo x >made"',
    'echo x >data/more; echo x >database.js',
    'echo x >made; echo y | tee old.log',
    'sed s/Greeter/G/ README.md >../draft; cp ../draft README.md; rm ../draft',
    'tar xf ../home/archive.tar',
  ])('ordinary work is not taken for an only copy: %s', async (command) => {
    await rig.shell('echo x >old.log; tar cf ../home/archive.tar -C ../home report');
    expect((await chat.preview(await chat.turn(command))).files).toMatchObject([{ isTicked: true }]);
  });

  test('the loss of .git is named', async () => {
    expect(await chat.rows(await chat.turn('rm -rf .git'))).toContain(
      'cannot .git: Deleted or moved; git history is not saved',
    );
  });

  test('what was destroyed is named, and the rest goes back', async () => {
    const turnID = await chat.turn(
      'echo x >.env; rm big.csv; echo x >>data/table; echo x >made; echo x >new.log',
    );
    expect((await chat.rows(turnID)).slice(1)).toEqual([
      'cannot .env: Changed; ignored by git',
      'cannot big.csv: Deleted or moved; too large to save',
      'cannot new.log: New file is kept; ignored by git',
    ]);
    expect((await chat.preview(turnID)).unwatched).toEqual([scratch.path('data')]);
    expect((await chat.goBack(turnID)).paths).toEqual([scratch.path('made')]);
  });

  test('a change in what is ignored neither adds nor deletes a file', async () => {
    await rig.shell('echo mine >notes');
    const before = tree();
    const turnID = await chat.turn('echo notes >.gitignore');
    expect(await chat.list({ type: 'turn', turnID })).toEqual(['modified .gitignore']);
    expect(await chat.rows(turnID)).toEqual([expect.stringMatching(/^\[x\] revert .gitignore/)]);
    await chat.goBack(turnID);
    expect(tree()).toEqual(before);
  });
});

describe('guards', () => {
  test('no file changes unless the undo has been stored', async () => {
    const turnID = await chat.turn('echo x >made');
    rig.database.exec(
      `CREATE TRIGGER refuse BEFORE INSERT ON checkpoints WHEN new.turn IS NULL BEGIN SELECT raise(FAIL, 'No room'); END`,
    );
    await expect(chat.goBack(turnID)).rejects.toThrow('No room');
    expect(read('made')).toBe('x\n');
  });

  test('a restore is refused while another agent works in the folder', async () => {
    const turnID = await chat.turn('echo x >made');
    await (await rig.newChat({ folder: scratch.path('src') })).begin();
    await expect(chat.goBack(turnID)).rejects.toThrow('still at work');
    expect(read('made')).toBe('x\n');
  });

  test('nothing is deleted through a folder that has become a link', async () => {
    await rig.shell('mkdir ../elsewhere; echo precious >../elsewhere/file; ln -s ../elsewhere out');
    const change = {
      path: scratch.path('out/file'),
      from: { kind: 'folder', mode: 0o755 },
      to: { kind: 'absent' },
    };
    await rig.stores.use(scratch.project, ({ store }) => applyChanges(store, [change]));
    expect(read('../elsewhere/file')).toBe('precious\n');
  });

  test('a restore that fails halfway is taken back', async () => {
    await rig.stores.use(scratch.project, async ({ store }) => {
      const before = tree();
      const readme = scratch.path('README.md');
      const file = (await store.saveFiles([readme])).get(readme);
      const changes = [
        { path: readme, from: file, to: { kind: 'absent' } },
        { path: scratch.path('src/greet.js/below'), from: { kind: 'absent' }, to: file },
      ];
      await expect(applyChanges(store, changes)).rejects.toThrow('EEXIST');
      expect(tree()).toEqual(before);
    });
  });

  test('no file changes if the conversation cannot be rewound', async () => {
    rig = new CheckpointRig(scratch, { prepareRewind: () => Promise.reject(new Error('No such turn')) });
    chat = await rig.newChat();
    const turnID = await chat.turn('echo x >made');
    await expect(rig.restores.goBack(chat.id, { turnID, rewinds: true, choice: DEFAULTS })).rejects.toThrow(
      'No such turn',
    );
    expect(read('made')).toBe('x\n');
  });
});
