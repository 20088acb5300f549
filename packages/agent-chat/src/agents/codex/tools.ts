import { z } from 'zod';
import type { FileChange, JSONValue, ToolFailure, ToolOutput } from '../../model/index.ts';
import { diffOfChange, hunksOfPatch } from '../../tools/file-diff.ts';
import { outputOfBlocks } from '../common/content-blocks.ts';
import { optional } from '../common/lenient.ts';
import type { CallRequest } from '../common/turn-writer.ts';
import type { AnyItem, ItemOf } from './wire/items.ts';

export type ToolItem = Extract<
  AnyItem,
  {
    type:
      | 'commandExecution'
      | 'fileChange'
      | 'mcpToolCall'
      | 'collabAgentToolCall'
      | 'webSearch'
      | 'imageView'
      | 'imageGeneration'
      | 'sleep'
      | 'other';
  }
>;

const TOOL_TYPES = new Set<AnyItem['type']>([
  'commandExecution',
  'fileChange',
  'mcpToolCall',
  'collabAgentToolCall',
  'webSearch',
  'imageView',
  'imageGeneration',
  'sleep',
  'other',
]);
export const isTool = (item: AnyItem): item is ToolItem => TOOL_TYPES.has(item.type);

const SHELL_WRAPPER = /^\S*\/(?:ba|z|da)?sh -l?c (?:'([^']*)'|"([^"\\$`]*)"|([\w./-]+))$/;

/** Codex wraps each command in the user's shell. Where quoting could change the meaning, the wrapper stays. */
export const scriptOf = (command: string): string =>
  SHELL_WRAPPER.exec(command)?.slice(1).join('') ?? command;

const READER =
  /^(?:cat|head|tail|nl|grep|rg|sed -n '?\d+(?:,\d+)?p'?(?!.* ['"]?-)) (?!.*--(?:pre|hostname-bin))/s;

/** Codex calls a command a read or a search by its first part, whatever else it does. */
const onlyReads = (script: string): boolean =>
  READER.test(script) && !/[|;&<>`$(){}\\\n'"]/.test(script.replace(/'[^']*'|"[^"$`\\]*"/g, ''));

export const shellRequest = (command: string): CallRequest => ({
  name: 'Shell',
  kind: 'execute',
  input: { command },
  detail: { type: 'command', command, leavesSandbox: false },
});

function commandRequest({
  command,
  commandActions: [action, other],
}: ItemOf<'commandExecution'>): CallRequest {
  const script = scriptOf(command);
  const request = shellRequest(script);
  const { type, path = null, query } = (!other && onlyReads(script) && action) || {};
  if (type === 'read' && path) return { ...request, kind: 'read', detail: { type: 'read', path } };
  if (type === 'search' && query)
    return { ...request, kind: 'search', detail: { type: 'search', scope: 'fileContents', query, path } };
  return request;
}

/** Codex's own models put their questions beside a message, and take the next prompt for the answer. */
export function textOfMessage({ text, questions = [] }: ItemOf<'agentMessage'>): string {
  const asked = questions
    .filter(({ title }) => !text.includes(title))
    .map(({ title, options = [] }) => [title, ...options.map((option) => `- ${option}`)].join('\n'));
  return [text, ...asked].filter(Boolean).join('\n\n');
}

interface NamedSubagent {
  readonly id: string;
  readonly description: string;
  readonly request: CallRequest;
  /** Otherwise the item only writes to it. */
  readonly isNew: boolean;
}

/** Codex's own models give a subagent's task encrypted, so only its name is known. Other models give the task. */
export function subagentsNamedBy(item: AnyItem): NamedSubagent[] {
  const named = (id: string, description: string, prompt: string, isNew: boolean): NamedSubagent => ({
    id,
    description,
    isNew,
    request: {
      name: 'Subagent',
      kind: 'subagent',
      input: { description, prompt },
      detail: { type: 'subagent', description, prompt },
    },
  });
  if (item.type === 'subAgentActivity') {
    const name = item.agentPath.replace(/.*\//, '').replaceAll('_', ' ');
    return [named(item.agentThreadId, name, '', item.kind === 'started')];
  }
  if (item.type !== 'collabAgentToolCall' || !item.prompt || item.status !== 'completed') return [];
  const { prompt, tool } = item;
  return item.receiverThreadIds.map((id) =>
    named(id, prompt.trim().split('\n', 1).join(''), prompt, tool === 'spawnAgent'),
  );
}

const SUBAGENT_TOOLS: Record<string, string> = {
  spawnAgent: 'Start a subagent',
  wait: 'Wait for subagents',
  sendInput: 'Message a subagent',
  resumeAgent: 'Resume a subagent',
  closeAgent: 'End a subagent',
};

export const plainRequest = (name: string, input: JSONValue): CallRequest => ({
  name,
  kind: 'other',
  input,
  detail: { type: 'generic' },
});

function changeOf({ kind, diff }: ItemOf<'fileChange'>['changes'][number]): FileChange {
  // For a file that is added or deleted, `diff` is its content.
  if (kind.type === 'add') return { type: 'write', content: diff };
  if (kind.type === 'delete')
    return { type: 'patch', hunks: diffOfChange({ type: 'write', content: '' }, diff), deletes: true };
  return { type: 'patch', hunks: hunksOfPatch(diff), ...(kind.move_path && { movesTo: kind.move_path }) };
}

/** One for each card. A patch has one for each of its files. */
export function requestsOf(item: ToolItem): CallRequest[] {
  switch (item.type) {
    case 'commandExecution':
      return [commandRequest(item)];
    case 'fileChange':
      return item.changes.map((change) => ({
        name: 'Edit',
        kind: 'edit',
        input: { path: change.path },
        detail: { type: 'edit', path: change.path, change: changeOf(change) },
      }));
    case 'mcpToolCall':
      return [
        {
          name: item.tool,
          kind: 'other',
          input: item.arguments,
          detail: { type: 'mcp', server: item.server, tool: item.tool },
        },
      ];
    case 'collabAgentToolCall':
      // A subagent that starts has a card of its own.
      return item.tool === 'spawnAgent' && item.status !== 'failed'
        ? []
        : [plainRequest(SUBAGENT_TOOLS[item.tool] ?? item.tool, item.prompt ? { prompt: item.prompt } : {})];
    case 'sleep':
      return [plainRequest('Wait', { seconds: item.durationMs / 1000 })];
    case 'imageGeneration':
      return [plainRequest('Generate an image', {})];
    case 'webSearch':
      return [
        {
          name: 'Web search',
          kind: 'search',
          input: { query: item.query },
          detail: { type: 'search', scope: 'web', query: item.query, path: null },
        },
      ];
    case 'imageView':
      return [
        {
          name: 'View image',
          kind: 'read',
          input: { path: item.path },
          detail: { type: 'read', path: item.path },
        },
      ];
    case 'other':
      return [plainRequest(item.name, item.fields)];
  }
}

const Reports = z.record(z.string(), z.object({ message: optional(z.string()) })).catch({});

export function outputOfItem(item: ToolItem, { detail }: CallRequest): ToolOutput {
  if (detail.type === 'edit') return { text: '', hunks: diffOfChange(detail.change, null) };
  if (item.type === 'commandExecution') return { text: item.aggregatedOutput ?? '' };
  if (item.type === 'mcpToolCall')
    return item.error ? { text: item.error.message } : outputOfBlocks(item.result?.content ?? []);
  if (item.type === 'imageGeneration')
    return { text: [item.revisedPrompt, item.savedPath].filter(Boolean).join('\n') };
  if (item.type !== 'collabAgentToolCall') return { text: '' };
  return {
    text: Object.values(Reports.parse(item.agentsStates))
      .flatMap(({ message }) => message ?? [])
      .join('\n\n'),
  };
}

export function failureOfItem(item: ToolItem): Omit<ToolFailure, 'output'> | undefined {
  if (!('status' in item) || item.status === 'completed') return undefined;
  if (item.status !== 'failed') return { kind: item.status === 'declined' ? 'denied' : 'stopped' };
  return { kind: 'error', ...('exitCode' in item && { exitCode: item.exitCode }) };
}
