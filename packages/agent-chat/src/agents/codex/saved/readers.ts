import type { TranscriptReaders } from '../../saved-transcripts.ts';
import { CLIENT_INFO } from '../../common/offerings.ts';
import { headerOf } from './line.ts';
import { RolloutReader, type RolloutState } from './rollout-reader.ts';

export const readers: TranscriptReaders = {
  recognize(json) {
    const header = headerOf(json);
    if (!header) return null;
    const isSubagent = header.source !== undefined && !('custom' in header.source);
    // Its chat names a fork only with the first prompt, and has its history already.
    const isOwnFork = header.forked_from_id !== undefined && header.originator === CLIENT_INFO.name;
    return { kind: 'session', id: header.id, isUnlisted: isSubagent || isOwnFork };
  },
  baseOf(firstLine) {
    const base = headerOf(firstLine)?.history_base;
    return (
      base && {
        // The id is a rollout's, which a thread has several of once it has been rewound.
        isFile: (name) => /([\da-f-]{36})\.jsonl(?:\.zst)?$/.exec(name)?.[1] === base.thread_id,
        bytes: base.end_byte_offset,
      }
    );
  },
  sessionReader: (host, sessionID, state) => new RolloutReader(host, sessionID, state as RolloutState | null),
};
