import { z } from 'zod';
import type { FileChange, ToolFailure, ToolOutput } from '../../model/index.ts';
import { diffOfChange, hunksOfPatch } from '../../tools/file-diff.ts';
import { outputOfBlocks } from '../common/content-blocks.ts';
import { optional } from '../common/lenient.ts';
import type { CallRequest } from '../common/turn-writer.ts';
import type { AnyItem } from './wire/items.ts';
import type { ItemOf } from './wire/items.ts';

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
      | 'other';
  }
>;

const SHELL_WRAPPER = /^\S*\/(?:ba|z|da)?sh -l?c (?:'([^']*)'|"([^"\\$`]*)"|([\w./-]+))$/;

/** Codex wraps each command in the user's shell. Where quoting could change the meaning, the wrapper stays. */
export const scriptOf = (command: string): string =>
  SHELL_WRAPPER.exec(command)?.slice(1).join('') ?? command;

function commandRequest({
  command,
  commandActions: [action, other],
}: ItemOf<'commandExecution'>): CallRequest {
  const request = { name: 'Shell', input: { command: scriptOf(command) } };
  const { type, path = null, query } = (!other && action) || {};
  if (type === 'read' && path) return { ...request, kind: 'read', detail: { type: 'read', path } };
  if (type === 'search' && query)
    return { ...request, kind: 'search', detail: { type: 'search', scope: 'fileContents', query, path } };
  return { ...request, kind: 'execute', detail: { type: 'command', ...request.input, leavesSandbox: false } };
}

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
      return [
        {
          name: item.tool,
          kind: 'subagent',
          input: item.prompt ? { prompt: item.prompt } : {},
          detail: item.prompt
            ? {
                type: 'subagent',
                description: item.prompt.trim().split('\n', 1).join(''),
                prompt: item.prompt,
              }
            : { type: 'generic' },
        },
      ];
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
      return [{ name: item.name, kind: 'other', input: item.fields, detail: { type: 'generic' } }];
  }
}

const Reports = z.record(z.string(), z.object({ message: optional(z.string()) })).catch({});

export function outputOfItem(item: ToolItem, { detail }: CallRequest): ToolOutput {
  if (detail.type === 'edit') return { text: '', hunks: diffOfChange(detail.change, null) };
  if (item.type === 'commandExecution') return { text: item.aggregatedOutput ?? '' };
  if (item.type === 'mcpToolCall')
    return item.error ? { text: item.error.message } : outputOfBlocks(item.result?.content ?? []);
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
