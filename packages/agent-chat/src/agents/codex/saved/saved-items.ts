// A rollout spells items differently from the app-server. These are put in its terms, so that they show as they do live.

import { z } from 'zod';
import { optional } from '../../common/lenient.ts';
import { AnyItem } from '../wire/items.ts';
import { FileChanges, Parts, textOfParts } from './line.ts';

const camelCase = (name: string): string =>
  name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

const Words = z.array(z.string());
const Respelled = z.object({
  command: optional(Words),
  changes: optional(FileChanges),
  content: optional(Parts),
  tool: optional(z.string()),
});

/** The script that a shell was given, or else the words as a shell would take them. */
export function commandLineOf(words: readonly string[]): string {
  const [shell = '', flag = '', script] = words;
  if (words.length === 3 && script && /(^|\/)(ba|z|da)?sh$/.test(shell) && /^-l?c$/.test(flag)) return script;
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`))
    .join(' ');
}

export function itemOf(saved: { type: string; id: string } & Record<string, unknown>): AnyItem | undefined {
  const fields = Object.fromEntries(Object.entries(saved).map(([name, value]) => [camelCase(name), value]));
  const type = saved.type.charAt(0).toLowerCase() + saved.type.slice(1);
  const { command, changes, content = [], tool } = Respelled.parse(saved);
  const differences: Record<string, () => object> = {
    agentMessage: () => ({ text: textOfParts(content) }),
    reasoning: () => ({ summary: fields.summaryText, content: fields.rawContent }),
    commandExecution: () => ({
      command: commandLineOf(command ?? []),
      commandActions: fields.parsedCmd,
      // A command that was stopped is saved as one that failed, with no exit code.
      ...(saved.status === 'failed' &&
        saved.exit_code === undefined &&
        !saved.aggregated_output && { status: 'interrupted' }),
    }),
    collabAgentToolCall: () => ({ tool: camelCase(tool ?? '') }),
    fileChange: () => ({
      changes: Object.entries(changes ?? {}).map(([path, change]) => ({
        path,
        diff: change.unified_diff ?? change.content ?? '',
        kind: change,
      })),
    }),
  };
  return AnyItem.safeParse({
    ...fields,
    type,
    ...(Object.hasOwn(differences, type) && differences[type]?.()),
  }).data;
}
