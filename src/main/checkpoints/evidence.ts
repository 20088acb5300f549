// Decides who made a change, from when it was made and which tools were running then.

import type { SessionID } from '@parley/agent-chat';
import type { Environment } from '../agents/environment.ts';
import { broughtByGit } from '../git/brought.ts';
import { type Action, canChange } from './actions.ts';
import type { Cause, Evidence } from './checkpoint.ts';
import { lookUp, parentsOf } from './file-state.ts';

/** A file's time comes from a clock that runs up to this far behind. */
const COARSE_CLOCK_MS = 10;
/** The user is unlikely to save a file during a command that is this short. */
const BRIEF_COMMAND_MS = 2500;
/** A command that changes many files mostly does so as it starts or ends. */
const BULK_START_MS = 10_000;
const BULK_END_MS = 1000;

export interface Interval {
  readonly chatID: SessionID;
  /** When the paths were last looked at. */
  readonly since: number;
  /** Those of every chat that ran since then. */
  readonly actions: readonly Action[];
}

interface ChangeTime {
  readonly at: number;
  /** False when the change may have been at any time up to `at`. */
  readonly isExact: boolean;
}

const wasRunning = ({ startedAt, endedAt }: Action, { at, isExact }: ChangeTime): boolean =>
  at >= startedAt - COARSE_CLOCK_MS && (at < endedAt + 1 || !isExact);

const Claim = { none: 0, likely: 1, named: 2 };

/** How good the evidence is that a running command made this change. */
function claimOf(action: Action, path: string, { at }: ChangeTime): number {
  const { folder, writes, startedAt, backgroundedAt, endedAt, isLate } = action;
  if (isLate || Math.min(at, endedAt) > backgroundedAt) return Claim.none;
  if (writes.names(path.slice(folder.length + 1))) return Claim.named;
  const isBrief =
    !writes.waits && Math.min(endedAt, backgroundedAt, Date.now()) - startedAt <= BRIEF_COMMAND_MS;
  const isBulkWrite = writes.isBulk && (at <= startedAt + BULK_START_MS || at >= endedAt - BULK_END_MS);
  return isBrief || isBulkWrite ? Claim.likely : Claim.none;
}

function causeOf(path: string, time: ChangeTime, { chatID, actions }: Interval): Cause | null {
  const able = actions.filter((action) => canChange(action, path));
  if (able.some((action) => action.paths && action.chatID !== chatID)) return { type: 'otherChat' };
  const running = able.filter((action) => wasRunning(action, time));
  if (running.some(({ paths }) => paths)) return { type: 'edit' };

  const claims = running
    .map((action) => ({ action, strength: claimOf(action, path, time) }))
    .sort((a, b) => a.strength - b.strength);
  const own = claims.findLast(({ action }) => action.chatID === chatID);
  const rival = claims.findLast(({ action }) => action.chatID !== chatID)?.strength ?? Claim.none;
  if (rival > (own?.strength ?? Claim.none)) return { type: 'otherChat' };
  if (!own) return null;
  const { command, backgroundedAt } = own.action;
  if (own.strength > rival) return { type: 'command', command };
  if (rival > Claim.none) return { type: 'sharedCommand', command };
  return { type: time.at > backgroundedAt ? 'backgroundCommand' : 'duringCommand', command };
}

export function groupByCause(
  causes: Iterable<readonly [path: string, cause: Cause | null]>,
): Evidence['causes'] {
  return Array.from(Map.groupBy(causes, ([, cause]) => JSON.stringify(cause)).values()).flatMap((group) => {
    const cause = group[0]?.[1];
    return cause ? { cause, paths: group.map(([path]) => path) } : [];
  });
}

/** Call it soon after seeing the changes, while the files still have the times that show who made them. */
export async function evidenceFor(
  paths: readonly string[],
  interval: Interval,
  env: Environment,
): Promise<Evidence> {
  const { chatID, since, actions } = interval;
  const withParents = new Set(paths.flatMap((path) => [path, ...parentsOf(path)]));
  const infos = new Map((await lookUp('/', [...withParents])).map(({ path, info }) => [path, info]));

  // A file that has gone, or has moved with its folder, has left its time only on a folder above it.
  function timeOf(path: string): ChangeTime {
    const times = [path, ...parentsOf(path)].map((each) => infos.get(each)?.ctimeMs ?? -Infinity);
    const index = times.findIndex((time) => time > since);
    return { at: times[index] ?? since, isExact: index === 0 };
  }

  const causes = new Map(paths.map((path) => [path, causeOf(path, timeOf(path), interval)]));
  const commands = actions.filter((action) => action.chatID === chatID && !action.paths);
  if (commands.length === 0) return { causes: groupByCause(causes) };

  const startedAt = Math.min(...commands.map((action) => action.startedAt));
  for (const [path, how] of await broughtByGit(paths, startedAt - COARSE_CLOCK_MS, env))
    causes.set(path, { type: 'commit', how });
  const withOldTimes = paths.filter((path) => {
    const info = infos.get(path);
    return info?.isFile() && info.mtimeMs < startedAt - COARSE_CLOCK_MS;
  });
  return { causes: groupByCause(causes), withOldTimes };
}
