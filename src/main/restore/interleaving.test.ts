import { lstatSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CheckpointRig } from '../../../e2e/support/checkpoint-rig.ts';
import { filesIn, makeRepository, treeOf } from '../../../e2e/support/repository.ts';
import { Scratch } from '../../../e2e/support/scratch.ts';

const name = fc.constantFrom('README.md', 'a', 'src', 'src/greet.js', 'src/b', 'lib', 'lib/b', '.env');
const step = fc.record({
  who: fc.constantFrom('agent', 'agent', 'agent', 'user', 'otherChat', 'nextTurn'),
  what: fc.constantFrom(
    'edit',
    'edit',
    'append',
    'append',
    'remove',
    'move',
    'move',
    'copy',
    'link',
    'chmod',
  ),
  path: name,
  other: name,
});

const scriptOf = ({ what, path, other }, mark) => {
  const makeRoom = `mkdir -p $(dirname ${path})`;
  const script = {
    edit: `${makeRoom} && echo ${mark} >${path}`,
    append: `${makeRoom} && echo ${mark} >>${path}`,
    remove: `rm -rf ${path}`,
    move: `mv ${other} ${path}`,
    copy: `cp -R ${other} ${path}`,
    link: `[ -e ${path} ] || ln -s ${other} ${path}`,
    chmod: `[ -L ${path} ] || chmod 700 ${path}`,
  }[what];
  return `${script} 2>/dev/null || true`;
};

/** Whether an edit tool could write there. */
function isWritable(scratch, path) {
  const kindOf = (each) => lstatSync(scratch.path(each), { throwIfNoEntry: false });
  const parent = path.includes('/') ? kindOf(path.split('/')[0]) : undefined;
  return (parent?.isDirectory() ?? true) && (kindOf(path)?.isFile() ?? true);
}

const marksIn = (folder) =>
  new Set(
    Object.values(filesIn(folder))
      .join()
      .match(/theirs-\d+/g),
  );

test(
  'with the dialog’s defaults nobody else loses a line, and undo returns the exact tree',
  { timeout: 300_000 },
  async () => {
    let restoredCount = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(step, { minLength: 3, maxLength: 9 }),
        fc.boolean(),
        async (steps, isAlone) => {
          const scratch = new Scratch('');
          scratch.write('.gitignore', '.env\n');
          scratch.write('README.md', 'theirs-100\n');
          if (!isAlone) scratch.write('.env', 'theirs-101\n');
          makeRepository(scratch);
          const rig = new CheckpointRig(scratch);
          try {
            const [chat, otherChat] = [await rig.newChat(), await rig.newChat()];
            const before = treeOf(scratch.project);
            const turnID = await chat.begin();
            for (const [index, each] of steps.entries()) {
              const { who, what, path, other } = each;
              if (isAlone && [path, other].includes('.env')) continue;
              const isAgents = who === 'agent' || isAlone;
              const mark = `${isAgents ? 'agent' : 'theirs'}-${index}`;
              const act = (actor) =>
                what === 'edit' && isWritable(scratch, path)
                  ? actor.write(path, `${mark}\n`)
                  : actor.run(scriptOf(each, mark));
              if (isAgents) await act(chat);
              else if (who === 'otherChat') await otherChat.turn(() => act(otherChat));
              else {
                if (who === 'nextTurn') await chat.end();
                await rig.shell(scriptOf(each, mark));
                if (who === 'nextTurn') await chat.begin();
              }
            }
            await chat.end();

            const [after, marks] = [treeOf(scratch.project), marksIn(scratch.project)];
            const restored = await chat.goBack(turnID);
            expect([...marks.difference(marksIn(scratch.project))]).toEqual([]);
            // With nobody else at work, all of it goes back.
            expect(isAlone ? treeOf(scratch.project) : before).toEqual(before);
            restoredCount += isAlone ? 0 : restored.paths.length;
            if (restored.paths.length > 0) await chat.undo(restored);
            expect(treeOf(scratch.project)).toEqual(after);
          } finally {
            await rig.close();
            scratch.remove();
          }
        },
      ),
      { seed: Number(process.env.PARLEY_SEED ?? 13), numRuns: Number(process.env.PARLEY_RUNS ?? 30) },
    );
    expect(restoredCount).toBeGreaterThan(5);
  },
);
