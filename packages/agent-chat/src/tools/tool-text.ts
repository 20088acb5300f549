import type { JSONValue, ToolCall, ToolDetail, ToolOutput } from '../model/index.ts';

const leavesOf = (value: JSONValue): string[] =>
  value !== null && typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];

/** What a call was given, as its card shows it. An edit's change is not here: that is a diff. */
export function inputText({ detail, input }: { detail: ToolDetail | null; input: JSONValue }): string {
  switch (detail?.type) {
    case 'read':
    case 'edit':
      return detail.path;
    case 'command':
      return detail.command;
    case 'search':
      return [detail.query, detail.path].filter(Boolean).join('\n');
    case 'fetch':
      return `${detail.url}\n${detail.prompt}`;
    case 'subagent':
      return `${detail.description}\n${detail.prompt}`;
    case 'proposal':
      return detail.markdown;
    case 'questions':
      return detail.questions.map(({ text }) => text).join('\n');
    case 'plan':
    case undefined:
      return '';
    default:
      return leavesOf(input).join('\n');
  }
}

/** All the text of a result but its diff. */
export function outputText({ text, places = [], links = [], tasks = [], answers = {} }: ToolOutput): string {
  return [
    ...places.map(({ path, line, text: match }) => `${path}${line ? `:${line}` : ''} ${match.trim()}`),
    ...links.map(({ title, url }) => title || url),
    ...tasks.map((task) => task.text),
    ...Object.values(answers),
    ...(text ? [text] : []),
  ].join('\n');
}

export function outputOf({ status }: ToolCall): ToolOutput | null {
  if (status.type === 'completed') return status.output;
  return status.type === 'failed' ? status.reason.output : null;
}

/** What to tell a reader of the whole output, if some of it was lost. */
export const outputCutNote = ({ keptMegabytes }: ToolOutput): string | null =>
  keptMegabytes ? `The agent kept only the first ${keptMegabytes} MB of this output.` : null;
