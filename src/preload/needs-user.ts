import type { ChatSummary } from './contract.ts';

export const needsUser = ({ activity, isUnread }: ChatSummary): boolean =>
  activity === 'needsYou' || (isUnread && activity !== 'working');

/** Whether quitting would cut the chat's work short. */
export const isAtWork = ({ activity }: ChatSummary): boolean =>
  activity === 'working' || activity === 'needsYou';
