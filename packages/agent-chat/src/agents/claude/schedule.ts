import { z } from 'zod';
import type { JSONValue } from '../../model/index.ts';
import { optional } from '../common/lenient.ts';
import type { Output } from '../common/output.ts';
import type { ControlChannel } from './control-channel.ts';

/** A session has one wakeup at most, and its tool gives it no id. */
const WAKEUP = 'wakeup';
const MAX_DESCRIPTION_LENGTH = 200;

const Input = z
  .object({ id: z.string(), prompt: z.string(), reason: z.string(), stop: z.boolean() })
  .partial();
const Created = z.object({
  id: z.string(),
  humanSchedule: z.string(),
  recurring: z.boolean(),
  nextFireAt: optional(z.number()),
});
const Wakeup = z.object({ scheduledFor: z.number() });
const Listed = z.object({
  id: z.string(),
  prompt: z.string(),
  recurring: z.boolean(),
  loop: optional(z.boolean()),
  next_fire_at: optional(z.number()),
});
const Initialized = z.object({ work_in_flight: z.object({ session_cron_list: z.array(Listed) }) });

interface Job {
  readonly description: string;
  readonly isRecurring: boolean;
  readonly nextAt: number | undefined;
  /** As in "Every hour at :07". */
  readonly pattern?: string | undefined;
}

function whenOf({ isRecurring, nextAt, pattern }: Job): string {
  if (pattern) return pattern;
  if (nextAt === undefined) return isRecurring ? 'Repeats' : 'Once';
  const time = new Date(nextAt).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  return isRecurring ? `Repeats, next on ${time}` : time;
}

/** The prompts that the CLI will send itself later. */
export class Schedule {
  readonly #output: Output;
  readonly #control: ControlChannel;
  #jobs = new Map<string, Job>();

  constructor(output: Output, control: ControlChannel) {
    this.#output = output;
    this.#control = control;
  }

  get work(): { id: string; description: string; when: string }[] {
    return [...this.#jobs].map(([id, job]) => ({
      id,
      description: job.description.slice(0, MAX_DESCRIPTION_LENGTH),
      when: whenOf(job),
    }));
  }

  toolSucceeded(name: string, rawInput: JSONValue, result: unknown): void {
    if (name !== 'CronCreate' && name !== 'CronDelete' && name !== 'ScheduleWakeup') return;
    const { id = WAKEUP, prompt = '', reason = prompt, stop } = Input.safeParse(rawInput).data ?? {};
    const created = Created.safeParse(result).data;
    if (name === 'CronDelete' || stop) this.#jobs.delete(id);
    else if (created) {
      const { recurring: isRecurring, humanSchedule, nextFireAt: nextAt } = created;
      // Where the CLI has no words for a schedule, it repeats the cron expression.
      const pattern = isRecurring && /^\p{L}/u.test(humanSchedule) ? humanSchedule : undefined;
      this.#jobs.set(created.id, { description: prompt, isRecurring, nextAt, pattern });
    } else if (name === 'ScheduleWakeup') {
      const nextAt = Wakeup.safeParse(result).data?.scheduledFor;
      this.#jobs.set(WAKEUP, { description: reason, isRecurring: false, nextAt });
    }
    this.#report();
  }

  /** Takes the CLI's own list from its answer to `initialize`. Older versions give none. */
  listed(response: unknown): void {
    const listed = Initialized.safeParse(response).data?.work_in_flight.session_cron_list;
    const jobs = listed?.map(({ id, prompt, recurring, loop, next_fire_at }): [string, Job] => {
      const key = loop && !recurring ? WAKEUP : id;
      return [
        key,
        { description: prompt, isRecurring: recurring, ...this.#jobs.get(key), nextAt: next_fire_at },
      ];
    });
    const now = this.#output.now();
    this.#jobs = new Map(
      jobs ?? [...this.#jobs].filter(([, { isRecurring, nextAt = Infinity }]) => isRecurring || nextAt > now),
    );
  }

  /** No line says that a job has fired, expired or been cancelled by Stop, but a turn ends after each. */
  async turnEnded(): Promise<void> {
    if (this.#jobs.size === 0) return;
    this.listed(await this.#control.request('initialize').catch(() => null));
    this.#report();
  }

  /** For a process that is going away. */
  clear(): void {
    if (this.#jobs.size === 0) return;
    this.#jobs.clear();
    this.#report();
  }

  #report(): void {
    this.#output.emit({ type: 'configuration', configuration: { scheduledWork: this.work } }, null);
  }
}
