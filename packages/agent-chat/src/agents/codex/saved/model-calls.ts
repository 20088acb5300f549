// Cards from the model's own calls and what it was told of them, which is all that an older rollout has.

import { z } from 'zod';
import type { DiffHunk, FileChange, JSONValue, PlanEntry } from '../../../model/index.ts';
import { diffOfChange } from '../../../tools/file-diff.ts';
import type { CallResult } from '../../common/history-writer.ts';
import { optional } from '../../common/lenient.ts';
import { parsedJSON } from '../../common/saved-parts.ts';
import type { CallRequest } from '../../common/turn-writer.ts';
import { plainRequest, shellRequest } from '../tools.ts';
import { commandLineOf } from './saved-items.ts';

export interface ModelCall {
  readonly name: string;
  readonly input: JSONValue;
}

const Input = z
  .object({
    cmd: optional(z.string()),
    command: optional(z.string().or(z.array(z.string()))),
    input: optional(z.string()),
    path: optional(z.string()),
    plan: optional(z.array(z.object({ step: z.string(), status: z.string() }))),
  })
  .catch({});

const SHELL = /^(shell|shell_command|exec_command|local_shell|container\.exec)$/;
const PATCH_COMMAND = /^(?:cd \S+ && )?apply_?patch\b/;
const FILE_HEADING = /^\*\*\* (Add|Update|Delete) File: (.+)$/;

/** Codex's patches have no line numbers. */
function editsIn(patch: string): CallRequest[] {
  const files: { action: string; path: string; movesTo?: string; hunks: string[][] }[] = [];
  for (const line of patch.split('\n')) {
    const [[, action, path] = [], file] = [FILE_HEADING.exec(line) ?? undefined, files.at(-1)];
    if (action && path) files.push({ action, path, hunks: [[]] });
    else if (file && line.startsWith('*** Move to: ')) file.movesTo = line.slice('*** Move to: '.length);
    else if (line.startsWith('@@')) file?.hunks.push([]);
    else if (/^[-+ ]/.test(line)) file?.hunks.at(-1)?.push(line);
  }
  return files.map(({ action, path, movesTo, hunks: all }) => {
    const hunks = all.flatMap((lines): DiffHunk[] =>
      lines.length > 0 ? [{ oldStart: null, newStart: null, lines }] : [],
    );
    const change: FileChange =
      action === 'Add'
        ? {
            type: 'write',
            content: all.flatMap((lines) => lines.map((line) => `${line.slice(1)}\n`)).join(''),
          }
        : {
            type: 'patch',
            hunks,
            ...(action === 'Delete' && { deletes: true }),
            ...(movesTo && { movesTo }),
          };
    return { name: 'Edit', kind: 'edit', input: { path }, detail: { type: 'edit', path, change } };
  });
}

/** One for each card. A patch has one for each of its files. */
export function requestsOfCall({ name, input }: ModelCall): CallRequest[] {
  const { cmd, command = cmd, input: patch, path, plan } = Input.parse(input);
  const script =
    SHELL.test(name) && command ? (typeof command === 'string' ? command : commandLineOf(command)) : null;
  const patchText =
    name === 'apply_patch'
      ? (patch ?? input)
      : script && PATCH_COMMAND.test(script) && (Array.isArray(command) ? command.at(-1) : script);
  const edits = typeof patchText === 'string' ? editsIn(patchText) : [];
  if (edits.length > 0) return edits;
  if (script) return [shellRequest(script)];
  if (name === 'update_plan' && plan)
    return [{ name: 'Plan', kind: 'think', input, detail: { type: 'plan' } }];
  if (name === 'view_image' && path)
    return [{ name: 'View image', kind: 'read', input, detail: { type: 'read', path } }];
  const [, server, tool] = /^(?:mcp__)?(.+?)__(.+)$/.exec(name) ?? [];
  if (server && tool) return [{ name: tool, kind: 'other', input, detail: { type: 'mcp', server, tool } }];
  return [plainRequest(name, typeof input === 'string' ? { input } : input)];
}

const Wrapped = z.object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) });
const HEADING =
  /^(?:(?:Chunk ID|Wall time|Duration|Exit code|Process|Original token count|Total output lines)\b.*\n|Output:\n(?=Exit code: ))+Output:\n?/;
const EXIT_CODE = /(?:Exit code:|exited with code) (-?\d+)/;

function unwrapped(told: string): { text: string; exitCode: number | undefined } {
  const wrapped = told.startsWith('{"output"') ? Wrapped.safeParse(parsedJSON(told)).data : undefined;
  if (wrapped) return { text: wrapped.output, exitCode: wrapped.metadata.exit_code };
  const [heading = ''] = HEADING.exec(told) ?? [];
  const [, code] = EXIT_CODE.exec(heading) ?? [];
  return { text: told.slice(heading.length), exitCode: code === undefined ? undefined : Number(code) };
}

const STATUSES: Record<string, PlanEntry['status']> = { in_progress: 'inProgress', completed: 'completed' };

export function resultOfCall({ detail, input }: CallRequest, told: string): CallResult {
  const { text, exitCode } = unwrapped(told);
  if (exitCode) return { output: { text }, failure: { kind: 'error', exitCode } };
  if (exitCode === undefined) {
    const opening = text.slice(0, 200);
    if (/rejected by user|Rejected\(|^patch rejected/.test(opening))
      return { output: { text: '' }, failure: { kind: 'denied' } };
    if (/^(Wall time.*\n)?aborted( by user.*)?$/.test(opening))
      return { output: { text: '' }, failure: { kind: 'stopped' } };
    if (/^(\w+ (verification )?failed|failed |unsupported call|execution error)/.test(opening))
      return { output: { text }, failure: { kind: 'error' } };
  }
  if (detail.type === 'edit') return { output: { text: '', hunks: diffOfChange(detail.change, null) } };
  const tasks = detail.type === 'plan' ? Input.parse(input).plan : undefined;
  if (!tasks) return { output: { text } };
  const entries = tasks.map(({ step, status }, index) => ({
    id: String(index),
    text: step,
    status: STATUSES[status] ?? 'pending',
  }));
  return { output: { text: '', tasks: entries } };
}
