import { z } from 'zod';

const Suggestion = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('addRules'),
    behavior: z.literal('allow'),
    rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })).nonempty(),
    destination: z.enum(['session', 'localSettings']),
  }),
  z.object({ type: z.literal('setMode'), mode: z.literal('acceptEdits'), destination: z.literal('session') }),
]);

/** The CLI suggests nothing with a plan, though its own UI offers this. */
export const ACCEPT_EDITS = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };
type Suggestion = z.infer<typeof Suggestion>;

export interface Grant {
  /** Completes "Always allow …". */
  readonly scope: string;
  readonly update: Suggestion;
}

/**
 * Picks one of the CLI's suggestions, and says in words all that it grants. The list mixes a rule for
 * this command with access to a folder and a change of mode, so echoing it would grant far more.
 */
export function chooseGrant(suggestions: readonly unknown[], isEdit: boolean): Grant | null {
  const understood = suggestions.flatMap((suggestion) => Suggestion.safeParse(suggestion).data ?? []);
  const rule = understood.find((suggestion) => suggestion.type === 'addRules');
  if (rule) {
    const subjects = rule.rules.map(({ toolName, ruleContent }) => {
      if (ruleContent === undefined) return `every use of ${toolName}`;
      return toolName === 'Bash' ? `“${ruleContent}”` : `${toolName} of “${ruleContent}”`;
    });
    const where = rule.destination === 'session' ? 'in this chat' : 'in this project';
    return { scope: `${subjects.join(' and ')} ${where}`, update: rule };
  }
  // This mode also lets commands such as `rm` and `mv` change the project's files unasked.
  const mode = isEdit ? understood.find((suggestion) => suggestion.type === 'setMode') : undefined;
  return mode ? { scope: 'edits and file commands in this chat', update: mode } : null;
}
