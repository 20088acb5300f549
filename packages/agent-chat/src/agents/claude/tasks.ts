import type { ToolOutput } from '../../model/index.ts';
import type { EventBody } from '../../session/event-body.ts';
import type { ControlChannel } from './control-channel.ts';
import { followOutput } from './live-output.ts';
import type { Output } from '../common/output.ts';
import { toolKind } from './tools/catalog.ts';
import type { ToolCalls, TrackedCall } from './tools/tool-calls.ts';
import type { LineOf } from './wire/line.ts';
import type { SystemLineOf } from './wire/system-line.ts';

const SUBAGENT_TASKS = new Set<string | undefined>(['local_agent', 'remote_agent', 'local_workflow']);

export function taskEnding({ id }: TrackedCall, status: string, output: ToolOutput): EventBody {
  if (status === 'completed') return { type: 'toolCallCompleted', id, output };
  return { type: 'toolCallFailed', id, error: { kind: status === 'failed' ? 'error' : 'stopped', output } };
}

/** Commands and subagents that run on after their tool call has returned. */
export class Tasks {
  readonly #output: Output;
  readonly #tools: ToolCalls;
  readonly #calls = new Map<string, TrackedCall>();
  readonly #descriptions = new Map<string, string | undefined>();
  #background: SystemLineOf<'background_tasks_changed'>['tasks'] = [];

  readonly #control: ControlChannel;

  constructor(output: Output, tools: ToolCalls, control: ControlChannel) {
    this.#control = control;
    this.#output = output;
    this.#tools = tools;
  }

  /** A subagent's id is that of its task. */
  describe(taskID: string): string | undefined {
    return this.#descriptions.get(taskID);
  }

  started(line: SystemLineOf<'task_started'>): void {
    this.#descriptions.set(line.task_id, line.description);
    const call = this.#tools.find(line.tool_use_id);
    if (!call) return;
    this.#calls.set(line.task_id, call);
    // The hook has said so already, unless a policy keeps it from running.
    this.#tools.began(call);
    if (line.task_type === 'local_bash')
      void followOutput(line.task_id, call, () => this.#calls.has(line.task_id), this.#output, this.#control);
    if (!line.is_backgrounded) return;
    this.#tools.moveToBackground(call);
    this.#report();
  }

  progressed(line: SystemLineOf<'task_progress'>): void {
    const call = this.#calls.get(line.task_id);
    if (call) this.#tools.progress(call, line.description ?? null);
  }

  retried({ parent_tool_use_id: id, subagent_retry: retry }: LineOf<'tool_progress'>): void {
    const call = this.#tools.find(id ?? undefined);
    if (call && retry) this.#tools.progress(call, `Retrying (${retry.attempt} of ${retry.max_retries})`);
  }

  ended({ task_id, status, summary = '', output_file: path }: SystemLineOf<'task_notification'>): void {
    const call = this.#calls.get(task_id);
    this.#calls.delete(task_id);
    this.#descriptions.delete(task_id);
    // A foreground call gets a tool result as well.
    if (!call?.isBackground) return;

    // A subagent's file is its raw transcript, which its card shows already.
    const output: ToolOutput =
      path && toolKind(call.name) === 'execute'
        ? { text: summary, overflow: { type: 'file', path } }
        : { text: summary };
    this.#output.emit(taskEnding(call, status, output), call.turnID);
  }

  listed(line: SystemLineOf<'background_tasks_changed'>): void {
    this.#background = line.tasks;
    this.#report();
  }

  /** For a process that is going away: its background calls get no notification. */
  stopAll(): void {
    for (const task_id of this.#calls.keys())
      this.ended({ type: 'system', subtype: 'task_notification', task_id, status: 'stopped' });
    if (this.#background.splice(0).length > 0) this.#report();
  }

  #report(): void {
    const tasks = this.#background.map(({ task_id: id, description = '', task_type, ambient }) => {
      const call = this.#calls.get(id);
      const isSubagent = SUBAGENT_TASKS.has(task_type) && !ambient;
      return { id, description, isSubagent, toolCallID: call?.id ?? null, turnID: call?.turnID ?? null };
    });
    this.#output.emit({ type: 'backgroundTasks', tasks }, null);
  }
}
