import { z } from 'zod';

/** Why a reply, a turn or an agent failed. `kind` picks the way on; `detail` is the end of stderr. */
export const AssistantError = z
  .object({
    kind: z.enum([
      'notInstalled',
      'tooOld',
      'signedOut',
      'folderMissing',
      'sessionMissing',
      'crashed',
      'unresponsive',
      'rateLimit',
      'billing',
      'outputLimit',
      // The model's service refused what it was sent, and would again.
      'badRequest',
      // The agent's own settings are broken, or forbid this.
      'configuration',
      'server',
      'storage',
      'costLimit',
      'untrusted',
      'refused',
      'other',
    ]),
    message: z.string(),
    detail: z.string().optional(),
  })
  .readonly();
export type AssistantError = z.infer<typeof AssistantError>;

/** Not every agent says why the service refused a request. */
export const mayBeRefusal = (error: AssistantError | null | undefined): boolean =>
  error?.kind === 'badRequest' || error?.kind === 'other';
