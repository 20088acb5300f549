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

export const identity = ({ pid, startedAt }: ProcessRow): string => `${pid}/${startedAt.replaceAll(' ', '')}`;

/** A program and all that it started. Signals go only to processes just seen to be members. */
export class ProcessFamily {
  readonly #mark: string;
  readonly #list: () => Promise<ProcessRow[]>;
  #noted = new Set<string>();
  #hasEnded = false;

  constructor(ownerID: string, list = listProcesses) {
    this.#mark = `${OWNER_VARIABLE}=${ownerID}`;
    this.#list = list;
  }

  /** Notes the members while their parentage can still be seen. The root counts only while it is a child of ours. */
  async note(rootPID?: number): Promise<{ root: ProcessRow[]; members: ProcessRow[] }> {
    const table = await this.#list();
    const root = table.filter(({ pid, parentPID }) => pid === rootPID && parentPID === process.pid);
    const known = table.filter(
      (row) => this.#noted.has(identity(row)) || row.commandAndEnvironment.includes(this.#mark),
    );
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

  /** Asks the members to end, and soon makes them. */
  async end(): Promise<void> {
    const deadline = Date.now() + GRACE_MS;
    let { members } = await this.note();
    signalAll(members, 'SIGTERM');
    while (members.length > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      ({ members } = await this.note());
    }
    signalAll(members, 'SIGKILL');
    this.#hasEnded = true;
    guard(this, []);
  }
}

function signalAll(rows: readonly ProcessRow[], signal: NodeJS.Signals): void {
  for (const { pid } of rows) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended since the listing, or now belongs to another user.
    }
  }
}
