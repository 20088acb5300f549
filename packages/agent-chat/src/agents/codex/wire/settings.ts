// The parts of the user's config.toml, and of a thread's settings, that Parley reads or sends.

import { z } from 'zod';
import { optional } from '../../common/lenient.ts';

export const ApprovalPolicy = z.enum(['untrusted', 'on-request', 'never']).or(
  z.object({
    granular: z.looseObject({
      sandbox_approval: z.boolean(),
      rules: z.boolean(),
      mcp_elicitations: z.boolean(),
    }),
  }),
);
export type ApprovalPolicy = z.infer<typeof ApprovalPolicy>;

export const SandboxPolicy = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('workspaceWrite'), writableRoots: z.array(z.string()) }),
  z.looseObject({ type: z.literal('readOnly') }),
]);
export type SandboxPolicy = z.infer<typeof SandboxPolicy>;

/** A safeguard in a form that Parley does not know fails the start, so that it is never dropped. */
export const Config = z.looseObject({
  approval_policy: ApprovalPolicy.nullish(),
  sandbox_mode: z.enum(['read-only', 'workspace-write', 'danger-full-access']).nullish(),
  model_reasoning_summary: optional(z.string()),
});

/** Codex's schema leaves these out of `Config`, though it sends them. */
export const UnlistedConfig = z.object({
  default_permissions: z.string().nullish(),
  permissions: z
    .record(
      z.string(),
      z.object({
        extends: z.string().nullish(),
        filesystem: z.record(z.string(), z.unknown()).nullish(),
      }),
    )
    .nullish(),
  projects: optional(z.record(z.string(), z.object({ trust_level: optional(z.string()) }))),
});
