import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, type ProcessRow, withDescendants } from './process-table.ts';

/** Every command inherits this variable, so it still names its owner after its parent has died. */
export const OWNER_VARIABLE = 'PARLEY_OWNER';

/** An editor or browser that a command opened belongs to the user. */
const MAC_APPLICATION = /^\/(System\/)?Applications\/[^/]+\.app\/Contents\/MacOS\//;

const POLL_MS = 50;
const GRACE_MS = 500;

const identity = ({ pid, startedAt }: ProcessRow): string => `${pid} ${startedAt}`;

/** A program and all that it started. Signals go only to processes just seen to be members. */
export class ProcessFamily {
  readonly #mark: string;
  readonly #noted = new Set<string>();
  readonly #list: () => Promise<ProcessRow[]>;

  constructor(ownerID: string, list = listProcesses) {
    this.#mark = `${OWNER_VARIABLE}=${ownerID}`;
    this.#list = list;
  }

  /** Notes the descendants of a child of ours while their parentage can still be seen, then signals it. */
  async signalRoot(pid: number, signal: NodeJS.Signals): Promise<void> {
    const table = await this.#list();
    const root = table.filter((row) => row.pid === pid && row.parentPID === process.pid);
    for (const row of withDescendants(table, root)) this.#noted.add(identity(row));
    signalAll(root, signal);
  }

  /** Whether a command has left something running that is no longer the root's descendant. */
  async hasDetachedMembers(rootPID: number): Promise<boolean> {
    const members = await this.#members();
    const attached = withDescendants(
      members,
      members.filter(({ pid }) => pid === rootPID),
    );
    return attached.size < members.length;
  }

  /** Asks the members to end, and soon makes them. */
  async end(): Promise<void> {
    const deadline = Date.now() + GRACE_MS;
    let members = await this.#members();
    signalAll(members, 'SIGTERM');
    while (members.length > 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      members = await this.#members();
    }
    signalAll(members, 'SIGKILL');
  }

  async #members(): Promise<ProcessRow[]> {
    const table = await this.#list();
    const known = table.filter(
      (row) => this.#noted.has(identity(row)) || row.commandAndEnvironment.includes(this.#mark),
    );
    const applications = known.filter(
      (row) => row.parentPID === 1 && MAC_APPLICATION.test(row.commandAndEnvironment),
    );
    const spared = withDescendants(table, applications);
    const members = [...withDescendants(table, known)].filter((row) => !spared.has(row));
    for (const row of members) this.#noted.add(identity(row));
    return members;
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
