import { z } from 'zod';
import type { JSONValue, ToolDetail, ToolKind } from '../../../model/index.ts';

interface CatalogEntry {
  readonly kind: ToolKind;
  readonly detail: (input: JSONValue) => ToolDetail;
}

const GENERIC: ToolDetail = { type: 'generic' };

/** Input that does not fit is shown as it is; the CLI then reports the mistake to the model. */
function tool<Input>(
  kind: ToolKind,
  schema: z.ZodType<Input>,
  toDetail: (input: Input) => ToolDetail,
): CatalogEntry {
  return {
    kind,
    detail(input) {
      const parsed = schema.safeParse(input);
      return parsed.success ? toDetail(parsed.data) : GENERIC;
    },
  };
}

const File = z.object({ file_path: z.string() });
const Replacement = z.object({
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().default(false),
});

function replacing(path: string, edits: z.infer<typeof Replacement>[]): ToolDetail {
  const replacements = edits.map((edit) => ({
    oldText: edit.old_string,
    newText: edit.new_string,
    everywhere: edit.replace_all,
  }));
  return { type: 'edit', path, change: { type: 'replace', replacements } };
}

const Questions = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      multiSelect: z.boolean().default(false),
      options: z
        .array(
          z.object({
            label: z.string(),
            description: z.string().default(''),
            preview: z.string().optional(),
          }),
        )
        .default([]),
    }),
  ),
});

const search = (scope: 'fileNames' | 'fileContents'): CatalogEntry =>
  tool(
    'search',
    z.object({ pattern: z.string(), path: z.string().nullable().default(null) }),
    ({ pattern, path }) => ({ type: 'search', scope, query: pattern, path }),
  );
const subagent = tool('subagent', z.object({ description: z.string(), prompt: z.string() }), (input) => ({
  type: 'subagent',
  ...input,
}));
const planning: CatalogEntry = { kind: 'think', detail: () => ({ type: 'plan' }) };

const CATALOG = new Map<string, CatalogEntry>(
  Object.entries({
    Read: tool('read', File, ({ file_path }) => ({ type: 'read', path: file_path })),
    Edit: tool('edit', File.and(Replacement), (input) => replacing(input.file_path, [input])),
    MultiEdit: tool('edit', File.extend({ edits: z.array(Replacement) }), (input) =>
      replacing(input.file_path, input.edits),
    ),
    Write: tool('edit', File.extend({ content: z.string() }), ({ file_path, content }) => ({
      type: 'edit',
      path: file_path,
      change: { type: 'write', content },
    })),
    NotebookEdit: { kind: 'edit', detail: () => GENERIC },
    Bash: tool(
      'execute',
      z.object({ command: z.string(), dangerouslyDisableSandbox: z.boolean().default(false) }),
      (input) => ({
        type: 'command',
        command: input.command,
        leavesSandbox: input.dangerouslyDisableSandbox,
      }),
    ),
    Glob: search('fileNames'),
    Grep: search('fileContents'),
    Skill: tool(
      'other',
      z.object({ skill: z.string(), args: z.string().default('') }),
      ({ skill, args }) => ({ type: 'skill', name: skill, argument: args }),
    ),
    WebSearch: tool('search', z.object({ query: z.string() }), ({ query }) => ({
      type: 'search',
      scope: 'web',
      query,
      path: null,
    })),
    WebFetch: tool('fetch', z.object({ url: z.string(), prompt: z.string().default('') }), (input) => ({
      type: 'fetch',
      ...input,
    })),
    Agent: subagent,
    Task: subagent,
    TodoWrite: planning,
    TaskCreate: planning,
    TaskUpdate: planning,
    TaskGet: planning,
    TaskList: planning,
    EnterPlanMode: { kind: 'think', detail: () => GENERIC },
    ExitPlanMode: tool('think', z.object({ plan: z.string() }), ({ plan }) => ({
      type: 'proposal',
      markdown: plan,
    })),
    AskUserQuestion: tool('other', Questions, ({ questions }) => ({
      type: 'questions',
      questions: questions.map(({ question, multiSelect, options }) => ({
        text: question,
        allowsMany: multiSelect,
        options,
      })),
    })),
  } satisfies Record<string, CatalogEntry>),
);

export const toolKind = (name: string): ToolKind => CATALOG.get(name)?.kind ?? 'other';

export function toolDetail(name: string, input: JSONValue): ToolDetail {
  const [, server, mcpTool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && mcpTool
    ? { type: 'mcp', server, tool: mcpTool }
    : (CATALOG.get(name)?.detail(input) ?? GENERIC);
}
