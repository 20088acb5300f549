import { appendFileSync, chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepository } from './support/repository.ts';
import { expect, test } from './support/test.ts';

const HANG = `trap '' TERM HUP; /bin/sleep 985`;

const HANGING = {
  'a probe': (scratch) => scratch.replaceClaude(HANG),
  'an agent at its start': (scratch) => scratch.replaceClaude(`[ "$1" = -p ] || exit; ${HANG}`),
  'the login profile'(scratch) {
    for (const profile of ['.bash_profile', '.zshrc']) appendFileSync(join(scratch.home, profile), HANG);
  },
  git(scratch) {
    makeRepository(scratch);
    // The agent's own calls get the real git.
    writeFileSync(
      join(scratch.bin, 'git'),
      `#!/bin/sh\n[ -z "$PARLEY_OWNER" ] || exec /usr/bin/git "$@"\n${HANG}`,
      { mode: 0o755 },
    );
  },
};

for (const signal of ['SIGTERM', 'SIGKILL']) {
  for (const [name, arrange] of Object.entries(HANGING)) {
    test(`${name} that hangs ends when Parley gets ${signal}`, async ({ parley, scratch }) => {
      arrange(scratch);
      await parley.open();
      await parley.send('Go');
      await expect.poll(() => parley.processes(/^\/bin\/sleep 985/)).not.toEqual([]);
      await parley.end(signal);
      expect(parley.leftAtExit).toEqual([]);
      await expect.poll(() => parley.processes()).toEqual([]);
    });
  }

  test(`a hook that hangs ends when Parley gets ${signal}, and git leaves no lock`, async ({
    parley,
    scratch,
  }) => {
    makeRepository(scratch);
    scratch.write('.git/hooks/pre-commit', `#!/bin/sh\n${HANG}`);
    chmodSync(scratch.path('.git/hooks/pre-commit'), 0o755);
    scratch.write('README.md', 'Changed');
    await parley.open();
    await parley.page.keyboard.press('ControlOrMeta+d');
    await parley.page.getByRole('combobox', { name: 'Changes of' }).selectOption('Uncommitted');
    await parley.page.getByRole('textbox', { name: 'Describe the commit' }).fill('Reword');
    await parley.button('Commit 1 file').click();
    await expect.poll(() => parley.processes(/^\/bin\/sleep 985/)).toHaveLength(1);
    await parley.end(signal);
    await expect.poll(() => parley.processes()).toEqual([]);
    expect(readdirSync(scratch.path('.git')).filter((name) => name.endsWith('.lock'))).toEqual([]);
  });
}
