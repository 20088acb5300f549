const BEFORE = 'before:';

export const forkBefore = (turnID: string): string => BEFORE + turnID;

/** `forkAt` is the last turn to keep or, from `forkBefore`, the first to drop. */
export const forkParams = (
  forkAt: string | null,
): { lastTurnId: string | null } | { beforeTurnId: string } =>
  forkAt?.startsWith(BEFORE) ? { beforeTurnId: forkAt.slice(BEFORE.length) } : { lastTurnId: forkAt };
