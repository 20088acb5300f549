import { z } from 'zod';
import { countNewlines } from '../../tools/plain-text.ts';
import type { ControlChannel } from './control-channel.ts';
import type { Output } from '../common/output.ts';
import type { TrackedCall } from './tools/tool-calls.ts';

const POLL_MS = 400;
/** Every piece is stored, so a command that never stops talking is sampled less and less often. */
const SLOWDOWN_CHARACTERS = 64 * 1024;
/** A quiet command is asked less often too, down to once in this many intervals. */
const MAX_QUIET_POLLS = 6;
const MAX_PIECE_CHARACTERS = 4096;

const TaskOutput = z.object({ output: z.string(), total_bytes: z.number() });

/** The end of `text` that takes up `bytes` bytes in UTF-8. */
function lastBytes(text: string, bytes: number): { added: string; isAll: boolean } {
  let [start, left] = [text.length, bytes];
  while (left > 0 && start > 0) {
    const unit = text.charCodeAt(--start);
    const isSurrogate = unit >= 0xd8_00 && unit <= 0xdf_ff;
    left -= unit < 0x80 ? 1 : unit < 0x8_00 || isSurrogate ? 2 : 3;
  }
  return { added: text.slice(start), isAll: left <= 0 };
}

/** The CLI does not stream a command's output, but gives the end of it to whoever asks. */
export async function followOutput(
  taskID: string,
  call: TrackedCall,
  isRunning: () => boolean,
  output: Output,
  control: ControlChannel,
): Promise<void> {
  let seenBytes = 0;
  let emitted = 0;
  let quietPolls = 0;
  let printedLines = { count: 0, isExact: true };
  while (isRunning()) {
    const response = TaskOutput.safeParse(
      await control.request('get_task_output', { task_id: taskID }).catch(() => null),
    ).data;
    if (!response) return;
    const { added, isAll } = lastBytes(response.output, response.total_bytes - seenBytes);
    seenBytes = response.total_bytes;
    printedLines = {
      count: printedLines.count + countNewlines(added),
      isExact: printedLines.isExact && isAll,
    };
    const text =
      added.length > MAX_PIECE_CHARACTERS
        ? `\n…\n${added.slice(-MAX_PIECE_CHARACTERS).replace(/^.*\n/, '')}`
        : added;
    if (text) output.emit({ type: 'toolCallOutput', id: call.id, text, printedLines }, call.turnID);
    emitted += text.length;
    quietPolls = text ? 0 : Math.min(MAX_QUIET_POLLS, quietPolls + 1);
    await output.sleep(POLL_MS * (1 + quietPolls + Math.floor(emitted / SLOWDOWN_CHARACTERS)));
  }
}
