import { z } from 'zod';
import type { PlanEntry, ToolDetail, ToolKind, ToolOutput } from '../../model/index.ts';
import { diffOfChange } from '../../tools/file-diff.ts';
import { outputOfBlocks } from '../common/content-blocks.ts';
import { optional } from '../common/lenient.ts';
import type { CallFields } from './wire.ts';
import { PlanItems } from './wire.ts';

const KINDS = new Map<string | undefined, ToolKind>([
  ['read', 'read'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['search', 'search'],
  ['execute', 'execute'],
  ['fetch', 'fetch'],
  ['think', 'think'],
]);

/** ACP leaves a tool's input to the agent, but most use these names. */
const UsualInput = z
  .looseObject({
    command: optional(z.string()),
    description: optional(z.string()),
    cwd: optional(z.string()),
    workdir: optional(z.string()),
    dir_path: optional(z.string()),
    pattern: optional(z.string()),
    url: optional(z.string()),
    todos: optional(PlanItems),
  })
  .catch({});

export const usualInputOf = ({ rawInput }: CallFields): z.infer<typeof UsualInput> =>
  UsualInput.parse(rawInput);

export const nameOfCall = ({ title, name }: CallFields): string => title || name || 'a tool';

export const kindOfCall = ({ kind }: CallFields): ToolKind => KINDS.get(kind) ?? 'other';

export const todosOf = (fields: CallFields): PlanEntry[] | undefined =>
  fields.mcp ? undefined : usualInputOf(fields).todos;

export function editsOf({ content = [], kind }: CallFields, areSnippets: boolean): ToolDetail[] {
  return content.flatMap(({ type, path, oldText, newText = '' }): ToolDetail[] => {
    if (type !== 'diff' || !path) return [];
    if (!oldText) return [{ type: 'edit', path, change: { type: 'write', content: newText } }];
    if (areSnippets)
      return [
        {
          type: 'edit',
          path,
          change: { type: 'replace', replacements: [{ oldText, newText, everywhere: false }] },
        },
      ];
    const hunks = diffOfChange({ type: 'write', content: newText }, oldText);
    return [
      { type: 'edit', path, change: { type: 'patch', hunks, ...(kind === 'delete' && { deletes: true }) } },
    ];
  });
}

/** For a call that has no diff. */
export function detailOfCall(fields: CallFields): ToolDetail {
  const { title = '', locations: [{ path } = { path: null }] = [] } = fields;
  const { command, pattern, url, todos } = usualInputOf(fields);
  const kind = kindOfCall(fields);
  if (fields.mcp) return { type: 'mcp', ...fields.mcp };
  if (todos) return { type: 'plan' };
  if (kind === 'execute' && (command ?? title))
    return { type: 'command', command: command ?? title, leavesSandbox: false };
  if (kind === 'read' && path) return { type: 'read', path };
  if (kind === 'search') return { type: 'search', scope: 'fileContents', query: pattern ?? title, path };
  return kind === 'fetch' && url ? { type: 'fetch', url, prompt: '' } : { type: 'generic' };
}

export const outputOfCall = ({ content = [] }: CallFields): ToolOutput =>
  outputOfBlocks(content.flatMap((part) => (part.type === 'content' ? [part.content] : [])));

const Exit = z.object({ metadata: z.object({ exit: z.number() }) });

/** An agent may call a command completed whatever its exit code. */
export const exitCodeOf = ({ rawOutput }: CallFields): number | undefined =>
  Exit.safeParse(rawOutput).data?.metadata.exit || undefined;
