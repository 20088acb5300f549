import { setTimeout as sleep } from 'node:timers/promises';
import { guard } from './guardian.ts';
import { listProcesses, type ProcessRow, withDescendants } from './process-table.ts';

/**
 * Every command inherits this variable, so it still names its owner after its parent has died.
 * macOS hides the environment of its own programs, so those are known only by having been noted.
 */
export const OWNER_VARIABLE = 'PARLEY_OWNER';

/** An editor or browser that a command opened belongs to the user. Xcode's Python, in a framework, and a tool's arguments do not count. */
const MAC_APPLICATION =
  /^\/(Users\/[^/]+\/|System\/)?Applications\/(?:(?! [-/]|\.framework\/).)*?\.app\/Contents\/MacOS\//;

const POLL_MS = 50;
const GRACE_MS = 500;
/** Even SIGKILL cannot end another user's process, or one that is stuck on a disk. */
const GIVE_UP_MS = 1500;

export const identity = ({ pid, startedAt }: ProcessRow): string => `${pid}/${startedAt.replaceAll(' ', '')}`;

export const ownedBy =
  (ownerID: string) =>
  (row: ProcessRow): boolean =>
    row.commandAndEnvironment.includes(`${OWNER_VARIABLE}=${ownerID}`);

/** A program and all that it started. Signals go only to processes just seen to be members. */
export class ProcessFamily {
  readonly #isMarked: (row: ProcessRow) => boolean;
  readonly #list: () => Promise<ProcessRow[]>;
  #noted = new Set<string>();
  #hasEnded = false;

  constructor(isMarked: (row: ProcessRow) => boolean, list = listProcesses) {
    this.#isMarked = isMarked;
    this.#list = list;
  }

  /** Notes the members while their parentage can still be seen. The root counts only while it is a child of ours. */
  async note(rootPID?: number): Promise<{ root: ProcessRow[]; members: ProcessRow[] }> {
    const table = await this.#list();
    const root = table.filter(({ pid, parentPID }) => pid === rootPID && parentPID === process.pid);
    const known = table.filter((row) => this.#noted.has(identity(row)) || this.#isMarked(row));
    const applications = known.filter(
      (row) => row.parentPID === 1 && MAC_APPLICATION.test(row.commandAndEnvironment),
    );
    const spared = withDescendants(table, applications);
    const members = [...withDescendants(table, [...root, ...known])].filter((row) => !spared.has(row));
    this.#noted = new Set(members.map(identity));
    if (!this.#hasEnded) guard(this, [...this.#noted]);
    return { root, members };
  }

  async signalRoot(pid: number, signal: NodeJS.Signals): Promise<void> {
    signalAll((await this.note(pid)).root, signal);
  }

  /** Whether a command has left something running that is no longer the root's descendant. */
  async hasDetachedMembers(rootPID: number): Promise<boolean> {
    const { root, members } = await this.note(rootPID);
    return withDescendants(members, root).size < members.length;
  }

  /** Asks the members to end, soon makes them, and waits until they have gone. */
  async end(): Promise<void> {
    let { members } = await this.note();
    signalAll(members, 'SIGTERM');
    const askedAt = performance.now();
    let waited = 0;
    while (members.length > 0 && waited < GIVE_UP_MS) {
      await sleep(POLL_MS);
      ({ members } = await this.note());
      waited = performance.now() - askedAt;
      if (waited >= GRACE_MS) signalAll(members, 'SIGKILL');
    }
    this.#hasEnded = true;
    guard(this, []);
  }
}

function signalAll(rows: readonly ProcessRow[], signal: NodeJS.Signals): void {
  for (const { pid } of rows) sendSignal(pid, signal);
}

/** False if the process, or the group that a negative number names, has ended or belongs to another user. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
