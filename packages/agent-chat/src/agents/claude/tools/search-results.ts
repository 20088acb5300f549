import { z } from 'zod';
import type { ToolDetail, ToolOutput } from '../../../model/index.ts';

type Search = Extract<ToolDetail, { type: 'search' }>;

const FileResult = z.object({
  mode: z.string().optional(),
  filenames: z.array(z.string()),
  content: z.string().optional(),
});
const WebResult = z.object({
  results: z.array(
    z.string().or(z.object({ content: z.array(z.object({ title: z.string(), url: z.string() })) })),
  ),
});

function webOutput(result: unknown): ToolOutput | undefined {
  const parts = WebResult.safeParse(result).data?.results;
  return (
    parts && {
      text: parts.filter((part) => typeof part === 'string').join('\n\n'),
      links: parts.flatMap((part) => (typeof part === 'string' ? [] : part.content)),
    }
  );
}

/** Grep leaves the path off its lines when it searches a single file. */
function matchOf(line: string, search: Search): NonNullable<ToolOutput['places']>[number] | null {
  const [, path = search.path, number, text = ''] = /^(?:(?!\d+[:-])(.+?):)?(\d+):(.*)$/.exec(line) ?? [];
  return path && number ? { path, line: Number(number), text } : null;
}

/** A search's result as places to go to, or undefined where it can only be shown as text. */
export function searchOutput(search: Search, result: unknown): ToolOutput | undefined {
  if (search.scope === 'web') return webOutput(result);
  const found = FileResult.safeParse(result).data;
  if (!found || found.mode === 'count') return undefined;
  if (found.mode !== 'content')
    return { text: '', places: found.filenames.map((path) => ({ path, line: null, text: '' })) };
  // Context lines and the like would be lost from a list of matches.
  const places = (found.content ?? '')
    .split('\n')
    .filter(Boolean)
    .map((line) => matchOf(line, search));
  return places.every((place) => place !== null) ? { text: '', places } : undefined;
}
