// Decides who made a change, from when it was made and which tools were running then.

import type { SessionID } from '@parley/agent-chat';
import type { Environment } from '../agents/environment.ts';
import { broughtByGit } from '../git/brought.ts';
import { type Action, canChange } from './actions.ts';
import type { Cause, Evidence } from './checkpoint.ts';
import { lookUp, parentsOf } from './file-state.ts';

/** A file's time comes from a clock that runs up to this far behind. */
const COARSE_CLOCK_MS = 10;
/** A command that changes files mostly does so as it starts or ends. In between, a save by the user is as likely. */
const COMMAND_START_MS = 10_000;
const COMMAND_END_MS = 1000;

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

const isLikely = ({ startedAt, backgroundedAt, endedAt, isLate }: Action, { at }: ChangeTime): boolean =>
  !isLate &&
  Math.min(at, endedAt) <= backgroundedAt &&
  (at <= startedAt + COMMAND_START_MS || at >= endedAt - COMMAND_END_MS);

function causeOf(path: string, time: ChangeTime, { chatID, actions }: Interval): Cause | null {
  const able = actions.filter((action) => canChange(action, path));
  if (able.some((action) => action.paths && action.chatID !== chatID)) return { type: 'otherChat' };
  const running = able.filter((action) => wasRunning(action, time));
  if (running.some(({ paths }) => paths)) return { type: 'edit' };

  const { own = [], others = [] } = Object.groupBy(running, (action) =>
    action.chatID === chatID ? 'own' : 'others',
  );
  const likely = own.findLast((action) => isLikely(action, time));
  const hasRival = others.some((action) => action.isLate || isLikely(action, time));
  if (likely) return { type: hasRival ? 'sharedCommand' : 'command', command: likely.command };
  const last = own.at(-1);
  if (!last || hasRival) return hasRival ? { type: 'otherChat' } : null;
  return { type: time.at > last.backgroundedAt ? 'backgroundCommand' : 'longCommand', command: last.command };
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
