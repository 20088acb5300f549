import type { AgentStreamEvent } from '../model/index.ts';

type WithoutStamp<Event> = Event extends unknown ? Omit<Event, 'at' | 'turnID'> : never;

/** An event before its time and turn are stamped on it. */
export type EventBody = WithoutStamp<AgentStreamEvent>;

export type EventOf<Type extends AgentStreamEvent['type']> = Extract<AgentStreamEvent, { type: Type }>;
