import { AgentError } from '@parley/agent-chat';
import { z } from 'zod';
import type { SavedEnvironment } from '../../preload/settings.ts';
import { WorkQueue } from '../workers/work-queue.ts';

/** Encrypts with a key that the system keeps. Doing so may prompt the user, and rejects if it is refused. */
export interface Keychain {
  /** Never prompts. */
  exists(): Promise<boolean>;
  encrypt(text: string): Promise<string>;
  decrypt(encrypted: string): Promise<string>;
}

/** By agent. */
export const StoredEnvironments = z.record(
  z.string(),
  z.union([z.object({ encrypted: z.string() }), z.object({ plain: z.string() })]),
);
export type StoredEnvironments = z.infer<typeof StoredEnvironments>;

interface Storage {
  read(): StoredEnvironments;
  write(environments: StoredEnvironments): Promise<void>;
}

/** Text is encrypted inside this, since the wrong key can yield garbage rather than an error. */
const Envelope = z.object({ text: z.string() });

/** What the user has typed in each agent's Environment setting, which may hold keys. */
export class SavedEnvironments {
  readonly #keychain: Keychain;
  readonly #storage: Storage;
  /** An agent that starts just after a change must get the new values. */
  readonly #changes = new WorkQueue();

  constructor(keychain: Keychain, storage: Storage) {
    this.#keychain = keychain;
    this.#storage = storage;
  }

  /** Rejects if it cannot be decrypted: without it the agent might use another account. */
  async text({ kind, name }: { kind: string; name: string }): Promise<string> {
    await this.#changes.settled;
    const text = await this.#decrypted(kind);
    if (text !== null) return text;
    const message = `Parley cannot read the environment that you saved for ${name}, because the system keychain refused or has changed. Restart Parley and allow it to use the keychain, or enter the values again in Settings.`;
    throw new AgentError({ kind: 'configuration', message });
  }

  async describe(kind: string): Promise<SavedEnvironment> {
    await this.encryptPlainValues();
    const isPlain = 'plain' in (this.#storage.read()[kind] ?? {});
    return {
      text: await this.#decrypted(kind),
      protection: !(await this.#keychain.exists()) ? 'noKeychain' : isPlain ? 'refused' : 'keychain',
    };
  }

  save(kind: string, text: string): Promise<void> {
    return this.#changes.run(async () => {
      const { [kind]: _, ...others } = this.#storage.read();
      if (text.trim() === '') return this.#storage.write(others);
      const stored = (await this.#keychain.exists()) ? await this.#encrypted(text) : { plain: text };
      if (!stored)
        throw new Error(
          'The environment was not saved, because the system keychain refused. Restart Parley and allow it to use the keychain, or set the values in your shell profile.',
        );
      await this.#storage.write({ ...others, [kind]: stored });
    });
  }

  /** For values from an earlier version, or from when there was no keychain. If it refuses, they stay as they are. */
  encryptPlainValues(): Promise<void> {
    return this.#changes.run(async () => {
      for (const [kind, stored] of Object.entries(this.#storage.read())) {
        const encrypted =
          'plain' in stored && (await this.#keychain.exists()) && (await this.#encrypted(stored.plain));
        if (encrypted) await this.#storage.write({ ...this.#storage.read(), [kind]: encrypted });
      }
    });
  }

  #encrypted(text: string): Promise<{ encrypted: string } | null> {
    return this.#keychain.encrypt(JSON.stringify({ text })).then(
      (encrypted) => ({ encrypted }),
      () => null,
    );
  }

  async #decrypted(kind: string): Promise<string | null> {
    const stored = this.#storage.read()[kind] ?? { plain: '' };
    if ('plain' in stored) return stored.plain;
    return this.#keychain
      .decrypt(stored.encrypted)
      .then((json) => Envelope.parse(JSON.parse(json)).text)
      .catch(() => null);
  }
}
