import { z } from 'zod';
import type { ToolDetail, ToolFailure, ToolOutput } from '../../../model/index.ts';
import { diffOfChange, withoutRemarks } from '../../../tools/file-diff.ts';
import type { ToolResultBlock } from '../wire/api.ts';
import type { LineOf } from '../wire/line.ts';
import { optional } from '../../common/lenient.ts';
import { persistedOutput } from './persisted-output.ts';
import { searchOutput } from './search-results.ts';

type ResultMeta = NonNullable<LineOf<'user'>['tool_result_meta']>[number];

/** The structured twin of a result. It is a string on failure, and reduced or absent inside subagents. */
export const StructuredResult = z
  .object({
    file: optional(z.object({ content: z.string(), startLine: z.number() })),
    structuredPatch: optional(
      z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) })),
    ),
    stdout: optional(z.string()),
    stderr: optional(z.string()),
    persistedOutputPath: optional(z.string()),
    backgroundTaskId: optional(z.string()),
    isAsync: optional(z.boolean()),
    answers: optional(z.record(z.string(), z.string())),
    result: optional(z.string()),
    content: optional(z.array(z.object({ text: z.string() }))),
  })
  .catch({});

const NUMBERED_LINE = /^ *(\d+)[\t→]/gm;

/** What the model was told, less the CLI's wrappers. */
function modelFacing({ content }: ToolResultBlock, sessionID: string | undefined): ToolOutput {
  const parts = typeof content === 'string' ? [{ text: content, source: undefined }] : content;
  const text = parts
    .flatMap((part) => (part.text?.startsWith('[Image: source: ') ? [] : (part.text ?? [])))
    .join('\n');
  const images = parts.flatMap(({ source }) =>
    source?.media_type.startsWith('image/') ? [{ data: source.data, mimeType: source.media_type }] : [],
  );
  const output = persistedOutput(text, sessionID) ?? { text };
  return {
    ...output,
    text: output.text.replace(/^<tool_use_error>([^]*)<\/tool_use_error>$/, '$1'),
    ...(images.length > 0 && { images }),
  };
}

export function toOutput(
  detail: ToolDetail | null,
  block: ToolResultBlock,
  rawResult: unknown,
  sessionID: string | undefined,
): ToolOutput {
  const output = modelFacing(block, sessionID);
  const result = StructuredResult.parse(rawResult);
  if (detail?.type === 'search') return searchOutput(detail, rawResult) ?? output;
  if (detail?.type === 'questions' && result.answers) return { text: '', answers: result.answers };
  if (detail?.type === 'skill' || detail?.type === 'proposal') return { text: result.result ?? '' };
  if (detail?.type === 'read') {
    if (result.file) return { text: result.file.content, firstLine: result.file.startLine };
    const firstLine = /^ *(\d+)[\t→]/.exec(output.text)?.[1];
    return firstLine
      ? { text: output.text.replace(NUMBERED_LINE, ''), firstLine: Number(firstLine) }
      : output;
  }
  if (detail?.type === 'edit') {
    const hunks =
      result.structuredPatch?.map((hunk) => ({ ...hunk, lines: withoutRemarks(hunk.lines) })) ?? [];
    return { text: '', hunks: hunks.length > 0 ? hunks : diffOfChange(detail.change, null) };
  }
  if (detail?.type === 'command' && result.stdout !== undefined && !output.images) {
    const [path, { keptMegabytes }] = [result.persistedOutputPath, output];
    return {
      text: [result.stdout, result.stderr].filter(Boolean).join('\n'),
      ...(path && { overflow: { type: 'file', path } }),
      ...(path && keptMegabytes && { keptMegabytes }),
    };
  }
  if (detail?.type === 'subagent' && result.content)
    return { text: result.content.map(({ text }) => text).join('\n') };
  return output;
}

export function toFailure(
  block: ToolResultBlock,
  meta: ResultMeta | undefined,
  sessionID: string | undefined,
): ToolFailure {
  // The text of these is an instruction to the model.
  if (meta?.call_ended?.startsWith('stopped_')) return { kind: 'stopped', output: { text: '' } };
  const output = modelFacing(block, sessionID);
  if (meta?.non_execution_kind) return { kind: 'denied', output };

  const kind = meta?.call_ended === 'task_stopped' ? 'stopped' : 'error';
  const [heading, exitCode] = /^Exit code (\d+)\n?/.exec(output.text) ?? [];
  return heading
    ? { kind, exitCode: Number(exitCode), output: { ...output, text: output.text.slice(heading.length) } }
    : { kind, output };
}
