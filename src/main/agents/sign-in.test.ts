import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SignIns } from './sign-in.ts';

test('choosing a terminal sign-in forgets the method that was chosen before', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'parley-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const signIns = new SignIns(folder);
  const invocation = { args: [], env: {} };
  const signIn = (step) =>
    signIns.begin(
      { profile: { kind: 'acp' }, launch: () => invocation, negotiateSignIn: async () => step },
      { path: '/bin/cat', args: [], env: {} },
      {},
    );
  await signIn({ type: 'signedIn', methodID: 'work' });
  expect(signIns.methodOf('acp')).toBe('work');
  await signIn({ type: 'runInTerminal', invocation });
  expect(signIns.methodOf('acp')).toBeNull();
});
