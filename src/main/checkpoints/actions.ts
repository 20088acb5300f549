import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import {
  isWithin,
  essenceOf,
  type FileChange,
  isReadOnlyCommand,
  type SessionID,
  type ToolDetail,
  type ToolKind,
  type Writes,
} from '@parley/agent-chat';
import { expandTilde } from '../files/real-folder.ts';

const MAX_REMEMBERED = 1000;

/** A tool call that can change files, and when it ran. */
export interface Action {
  readonly chatID: SessionID;
  readonly folder: string;
  /** What an edit changes, with the folders that it creates. Null for a command, which can change anything. */
  readonly paths: Set<string> | null;
  readonly command: string;
  readonly writes: Writes;
  /** Infinity while it waits its turn, or for approval. */
  startedAt: number;
  backgroundedAt: number;
  endedAt: number;
  /** It began before the checkpoint that should have come first was done. */
  isLate: boolean;
}

export interface Edit {
  readonly path: string;
  readonly change: FileChange;
}

/** What a call that can change files is about to do. Null for any other. */
export function intentOf(
  { name, kind }: { name: string; kind: ToolKind },
  detail: ToolDetail,
): { edit: Edit } | { command: string } | null {
  if (detail.type === 'edit') return { edit: detail };
  if (detail.type === 'command')
    return isReadOnlyCommand(detail.command) ? null : { command: essenceOf(detail.command) };
  if (detail.type === 'mcp') return { command: `${detail.server}: ${detail.tool}` };
  return kind === 'edit' || kind === 'execute' ? { command: name } : null;
}

/** The file that a tool writes when it is given this path, which need not exist yet. */
export async function realPathOf(folder: string, path: string): Promise<string> {
  const whole = resolve(folder, expandTilde(path));
  return realpath(whole).catch(async () => join(await realPathOf(folder, dirname(whole)), basename(whole)));
}

export const canChange = ({ paths, folder }: Action, path: string): boolean =>
  paths ? paths.has(path) : isWithin(folder, path);

/** The latest actions of all chats, by which one chat's work is told from another's. */
export class Actions {
  #all: Action[] = [];

  add(action: Action): void {
    if (this.#all.push(action) <= 2 * MAX_REMEMBERED) return;
    const firstKept = this.#all.length - MAX_REMEMBERED;
    this.#all = this.#all.filter(({ endedAt }, index) => index >= firstKept || endedAt === Infinity);
  }

  between(since: number, until: number): Action[] {
    return this.#all.filter(({ startedAt, endedAt }) => startedAt <= until && endedAt > since);
  }
}
