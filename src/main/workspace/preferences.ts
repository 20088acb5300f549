import { AgentKind, SessionID } from '@parley/agent-chat';
import { z } from 'zod';
import { Settings } from '../../preload/settings.ts';
import type { Journal } from '../journal/journal.ts';

export const WindowState = z.object({
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
  isMaximized: z.boolean(),
  isFullScreen: z.boolean(),
});
export type WindowState = z.infer<typeof WindowState>;

const Values = z.object({
  settings: Settings.prefault({}),
  trustedFolders: z.array(z.string()).default([]),
  shownChatID: SessionID.nullable().default(null),
  /** The agent that the user last chose for a new chat. */
  agentKind: AgentKind.nullable().default(null),
  /** By repository, the ignored files that the user last had copied into a worktree. */
  copiedFiles: z.record(z.string(), z.array(z.string())).default({}),
  window: WindowState.nullable().default(null),
});
type Values = z.infer<typeof Values>;

/** What Parley remembers apart from chats. */
export class Preferences {
  #values: Values;
  readonly #journal: Journal;

  constructor(stored: unknown, journal: Journal) {
    this.#values = Values.parse(stored);
    this.#journal = journal;
  }

  get<Name extends keyof Values>(name: Name): Values[Name] {
    return this.#values[name];
  }

  /** Takes effect at once, and rejects if it could not also be stored. */
  async set<Name extends keyof Values>(name: Name, value: Values[Name]): Promise<void> {
    if (value === this.#values[name]) return;
    this.#values = { ...this.#values, [name]: value };
    await this.#journal.savePreference(name, value);
  }
}
