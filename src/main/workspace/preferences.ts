import { AgentKind, SessionID } from '@parley/agent-chat';
import { z } from 'zod';
import { Settings } from '../../preload/settings.ts';
import { StoredEnvironments } from '../agents/saved-environments.ts';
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

/** Version 0.1 kept each environment among its agent's settings. */
const ReleasedSettings = z.looseObject({ agents: z.record(z.string(), z.looseObject({ env: z.string() })) });

function withEnvironmentsApart(stored: unknown): unknown {
  const released = ReleasedSettings.safeParse(stored).data;
  if (!released) return stored;
  const environments = Object.entries(released.agents).flatMap(([kind, { env }]) =>
    env.trim() ? [[kind, { plain: env }] as const] : [],
  );
  return { environments: Object.fromEntries(environments), ...released };
}

/** In one row, so that an environment moves out of its old place in a single write. */
const StoredSettings = z.preprocess(
  withEnvironmentsApart,
  Settings.extend({ environments: StoredEnvironments.default({}) }),
);

const Values = z.object({
  settings: StoredSettings.prefault({}),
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
    // The settings may have held keys in plain text.
    await this.#journal[name === 'settings' ? 'replacePreference' : 'savePreference'](name, value);
  }
}
