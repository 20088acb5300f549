import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { MAX_INLINE_OUTPUT } from '@parley/agent-chat';
import { TextScreen } from './text-screen.ts';

/** Main does other work between slices of this size. */
const SLICE_BYTES = 8 * 1024;
const HALF = MAX_INLINE_OUTPUT / 2;

/** What a terminal would show of a program's output. Past the limit, its start and its end. */
export async function shownOutput(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const [screen, decoder] = [new TextScreen(), new TextDecoder()];
  let [kept, leftOut] = ['', 0];
  function dropMiddle(): void {
    leftOut += kept.length - MAX_INLINE_OUTPUT;
    kept = kept.slice(0, HALF) + kept.slice(-HALF);
  }

  for await (const chunk of chunks)
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      kept += screen.write(decoder.decode(chunk.subarray(start, start + SLICE_BYTES), { stream: true }));
      if (kept.length > 2 * MAX_INLINE_OUTPUT) dropMiddle();
      await yieldToEvents();
    }
  kept += screen.write(decoder.decode()) + screen.rest;
  if (leftOut === 0) kept = kept.trimEnd();
  if (kept.length > MAX_INLINE_OUTPUT) dropMiddle();
  if (leftOut === 0) return kept;
  return `${kept.slice(0, HALF)}\n[${leftOut} characters left out]\n${kept.slice(HALF).trimEnd()}`.toWellFormed();
}
