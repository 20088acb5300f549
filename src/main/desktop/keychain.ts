import { app, safeStorage } from 'electron';
import type { Keychain } from '../agents/saved-environments.ts';

/* oxlint-disable typescript/no-deprecated -- Electron 41 has only the synchronous calls */
export const systemKeychain: Keychain = {
  async exists() {
    await app.whenReady();
    // `isEncryptionAvailable` would open the keychain. With `basic_text` the key is the same for everyone.
    return process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text';
  },
  async encrypt(text) {
    await app.whenReady();
    return safeStorage.encryptString(text).toString('base64');
  },
  async decrypt(encrypted) {
    await app.whenReady();
    return safeStorage.decryptString(Buffer.from(encrypted, 'base64'));
  },
};
