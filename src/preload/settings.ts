import { z } from 'zod';

export const AgentSettings = z.object({
  /** Empty means: find it on PATH. */
  path: z.string().default(''),
  /** As they would be typed in a shell. */
  args: z.string().default(''),
  model: z.string().default(''),
  permissionMode: z.string().default(''),
});
export type AgentSettings = z.infer<typeof AgentSettings>;

/** An agent's Environment setting, which is kept apart because it may hold keys. */
export interface SavedEnvironment {
  /** One NAME=value a line. Null if it cannot be decrypted. */
  readonly text: string | null;
  readonly protection: 'keychain' | 'noKeychain' | 'refused';
}

const dollars = z.number().nonnegative().nullable().default(null);

export const Settings = z.object({
  agents: z.record(z.string(), AgentSettings).default({}),
  costAlertThresholdUSD: dollars,
  costLimitUSD: dollars,
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  textSize: z.number().min(11).max(22).default(14),
  sendKey: z.enum(['enter', 'modEnter']).default('enter'),
  editor: z.enum(['none', 'vscode', 'cursor', 'zed']).default('none'),
  notifications: z.boolean().default(true),
  saveRawStreams: z.boolean().default(false),
});
export type Settings = z.infer<typeof Settings>;
