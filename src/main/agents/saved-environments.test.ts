import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { across } from '../../../e2e/support/history-rig.ts';
import { Database } from '../journal/database.ts';
import { JournalStore } from '../journal/store.ts';
import { Preferences } from '../workspace/preferences.ts';
import { SavedEnvironments } from './saved-environments.ts';

const CLAUDE = { kind: 'claude', name: 'Claude Code' };
const SECRET = 'KEY=heliotrope';
const refuse = () => Promise.reject(new Error('Denied'));

/** As with a real cipher, the wrong key may give garbage and no error. */
function keychainWith(key) {
  const mixed = (bytes) => Buffer.from(bytes.map((byte) => byte ^ key));
  return {
    exists: async () => true,
    encrypt: vi.fn(async (text) => mixed(Buffer.from(text)).toString('base64')),
    decrypt: vi.fn(async (encrypted) => mixed(Buffer.from(encrypted, 'base64')).toString()),
  };
}
const NONE = { exists: async () => false, encrypt: refuse, decrypt: refuse };
const REFUSING = { ...NONE, exists: async () => true };

function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'parley-environments-'));
  const store = new JournalStore(new Database(join(folder, 'journal.db')));
  onTestFinished(() => (store.close(), rmSync(folder, { recursive: true })));
  return {
    store,
    saveAsReleased: (env) =>
      store.savePreference('settings', { agents: { claude: { path: '/claude', env } } }),
    isOnDisk: () =>
      readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes('heliotrope')),
    launch: (keychain) => {
      const preferences = new Preferences(store.overview().preferences, across(store));
      return new SavedEnvironments(keychain, {
        read: () => preferences.get('settings').environments,
        write: (environments) =>
          preferences.set('settings', { ...preferences.get('settings'), environments }),
      });
    },
  };
}

test('saved values are encrypted, and are there for an agent that starts at once or after a restart', async () => {
  const { launch, isOnDisk } = setUp();
  const environments = launch(keychainWith(1));
  void environments.save('claude', SECRET);
  expect(await environments.text(CLAUDE)).toBe(SECRET);
  expect([await launch(keychainWith(1)).text(CLAUDE), isOnDisk()]).toEqual([SECRET, false]);
});

test('values from version 0.1 are encrypted, and no copy of any earlier value is left', async () => {
  const { store, saveAsReleased, launch, isOnDisk } = setUp();
  for (let round = 0; round < 40; round++) {
    saveAsReleased(`${SECRET}\n`.repeat(1 + ((round * 97) % 400)));
    store.savePreference(`other ${round % 5}`, 'x'.repeat((round * 331) % 3000));
  }
  saveAsReleased(SECRET);
  await launch(keychainWith(1)).encryptPlainValues();
  expect([await launch(keychainWith(1)).text(CLAUDE), isOnDisk()]).toEqual([SECRET, false]);
  expect(store.overview().preferences).toMatchObject({
    settings: { agents: { claude: { path: '/claude' } } },
    'other 0': expect.any(String),
  });
});

test.each([
  ['noKeychain', NONE],
  ['refused', REFUSING],
])('values that cannot be encrypted still work, and Settings hears %s', async (protection, keychain) => {
  const { saveAsReleased, launch } = setUp();
  saveAsReleased(SECRET);
  expect(await launch(keychain).describe('claude')).toEqual({ text: SECRET, protection });
});

test('a keychain that refuses never makes new values plain', async () => {
  const { launch, isOnDisk } = setUp();
  await expect(launch(REFUSING).save('claude', SECRET)).rejects.toThrow('was not saved');
  expect(isOnDisk()).toBe(false);
});

test.each([
  ['refuses', REFUSING],
  ['has changed', keychainWith(2)],
  ['has gone', NONE],
])('when the keychain %s the agent gets no environment, and the values are kept', async (_, keychain) => {
  const { launch } = setUp();
  await launch(keychainWith(1)).save('claude', SECRET);
  const environments = launch(keychain);
  await expect(environments.text(CLAUDE)).rejects.toThrow('cannot read the environment');
  expect((await environments.describe('claude')).text).toBeNull();
  await environments.save('codex', '');
  expect(await launch(keychainWith(1)).text(CLAUDE)).toBe(SECRET);
});

test('with no values the keychain is never opened', async () => {
  const { saveAsReleased, launch } = setUp();
  saveAsReleased('');
  const keychain = keychainWith(1);
  const environments = launch(keychain);
  await Promise.all([
    environments.describe('claude'),
    environments.text(CLAUDE),
    environments.save('claude', ''),
  ]);
  expect([keychain.encrypt.mock.calls, keychain.decrypt.mock.calls]).toEqual([[], []]);
});
