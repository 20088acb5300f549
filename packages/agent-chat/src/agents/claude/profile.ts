import { AgentKind } from '../../model/index.ts';
import type { AgentProfile } from '../agent-definition.ts';

export const PROFILE: AgentProfile = {
  kind: AgentKind.parse('claude'),
  name: 'Claude Code',
  commands: { install: 'npm install -g @anthropic-ai/claude-code', update: 'claude update' },

  compactPrompt: '/compact',
  permissionModes: [
    { id: 'default', label: 'Ask first' },
    { id: 'acceptEdits', label: 'Accept edits' },
    { id: 'plan', label: 'Plan only' },
  ],
  capabilities: ['steering', 'extraFolders', 'denialReason', 'terminal', 'signIn', 'rewind'],
};

/** It denies whatever would ask. Offered only to those who have it as their default, so as not to loosen that. */
export const PRE_APPROVED_ONLY = { id: 'dontAsk', label: 'Pre-approved only' };

export const isOfferedMode = (mode: string | null | undefined): mode is string =>
  [...PROFILE.permissionModes, PRE_APPROVED_ONLY].some(({ id }) => id === mode);
