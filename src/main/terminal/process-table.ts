import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export interface ProcessRow {
  readonly pid: number;
  readonly parentPID: number;
  readonly groupID: number;
  /** With the pid, this tells a process from a later one that was given the same number. */
  readonly startedAt: string;
  readonly commandAndEnvironment: string;
}

const COLUMNS = ['-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
const WITH_ENVIRONMENT = process.platform === 'darwin' ? '-axwwE' : 'axwwe';
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w+ +\w+ +\d+ +[\d:]+ +\d+) +(.*)$/gm;

/** Every living process. macOS has no /proc, so this asks `ps` on both systems. */
export async function listProcesses(): Promise<ProcessRow[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', [WITH_ENVIRONMENT, ...COLUMNS], {
    env: { LC_ALL: 'C' },
    maxBuffer: Infinity,
  });
  return [...stdout.matchAll(ROW)].flatMap(
    ([, pid, parentPID, groupID, state = '', startedAt = '', commandAndEnvironment = '']) =>
      state.startsWith('Z')
        ? []
        : {
            pid: Number(pid),
            parentPID: Number(parentPID),
            groupID: Number(groupID),
            startedAt,
            commandAndEnvironment,
          },
  );
}

export function withDescendants(table: readonly ProcessRow[], roots: readonly ProcessRow[]): Set<ProcessRow> {
  const family = new Set(roots);
  // A Set's iterator also visits what is added along the way.
  for (const { pid } of family) for (const row of table) if (row.parentPID === pid) family.add(row);
  return family;
}
