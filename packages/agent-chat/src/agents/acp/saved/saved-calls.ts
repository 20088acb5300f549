// Gemini CLI and OpenCode save a call under its tool's own name, with none of what their protocol adds.

import { z } from 'zod';
import type { FileChange, JSONValue, ToolOutput } from '../../../model/index.ts';
import { diffOfChange, hunksOfPatch } from '../../../tools/file-diff.ts';
import { optional } from '../../common/lenient.ts';
import type { CallRequest } from '../../common/turn-writer.ts';
import { detailOfCall, kindOfCall, todosOf } from '../tool-detail.ts';

const KINDS = new Map(
  Object.entries({
    execute: ['run_shell_command', 'bash'],
    read: ['read_file', 'read'],
    edit: ['replace', 'write_file', 'edit', 'write'],
    search: ['grep_search', 'search_file_content', 'glob', 'grep'],
    fetch: ['web_fetch', 'webfetch'],
  }).flatMap(([kind, names]) => names.map((name) => [name, kind] as const)),
);

const text = optional(z.string());
const Input = z
  .object({
    file_path: text,
    absolute_path: text,
    filePath: text,
    path: text,
    content: text,
    old_string: text,
    new_string: text,
    oldString: text,
    newString: text,
  })
  .catch({});

export function savedRequest(name: string, input: JSONValue): CallRequest {
  const given = Input.parse(input);
  const path = given.file_path ?? given.absolute_path ?? given.filePath ?? given.path;
  const fields = {
    toolCallId: '',
    kind: KINDS.get(name),
    rawInput: input,
    locations: path ? [{ path }] : [],
  };
  const kind = kindOfCall(fields);
  if (kind !== 'edit' || !path) return { name, kind, input, detail: detailOfCall(fields) };
  const [oldText = '', newText = ''] = [
    given.old_string ?? given.oldString,
    given.new_string ?? given.newString,
  ];
  const change: FileChange =
    given.content === undefined
      ? { type: 'replace', replacements: [{ oldText, newText, everywhere: false }] }
      : { type: 'write', content: given.content };
  return { name, kind, input: {}, detail: { type: 'edit', path, change } };
}

/** For a call that succeeded. `diff` is the agent's own, which has line numbers. */
export function savedOutput(
  { detail, input }: CallRequest,
  text: string,
  diff: string | undefined,
): ToolOutput {
  if (detail.type === 'edit')
    return { text: '', hunks: diff ? hunksOfPatch(diff) : diffOfChange(detail.change, null) };
  const tasks = todosOf({ toolCallId: '', rawInput: input });
  return tasks ? { text: '', tasks } : { text };
}
