import type { ChatSummary } from './contract.ts';

export const needsUser = ({ activity, isUnread }: ChatSummary): boolean =>
  activity === 'needsYou' || (isUnread && activity !== 'working');

export const isAtWork = ({ activity }: ChatSummary): boolean =>
  activity === 'working' || activity === 'needsYou';
