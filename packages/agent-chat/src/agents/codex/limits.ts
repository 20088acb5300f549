import type { RateLimitInfo } from '../../model/index.ts';
import type { ParamsOf } from './wire/incoming.ts';

type Bucket = ParamsOf<'account/rateLimits/updated'>['rateLimits'];

const MAIN_BUCKET = 'codex';
const WARNING_PERCENT = 80;
const MINUTES_A_WEEK = 7 * 24 * 60;

const simplified = (name = ''): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** An account has a main limit and others for single models. After a reply, Codex tells only of the last that it heard of. */
export class Limits {
  /** The last news was of another limit, so the main one has to be asked for. */
  isMainStale = false;
  readonly #buckets = new Map<string, Bucket>();
  #credits: Bucket['credits'];

  /** Returns the window nearest its limit among those that count for `model`, or null if there are none. */
  update(bucket: Bucket, model: string): RateLimitInfo | null {
    this.#credits = bucket.credits ?? this.#credits;
    const id = bucket.limitId ?? MAIN_BUCKET;
    this.isMainStale = id !== MAIN_BUCKET;
    const { primary, secondary } = this.#buckets.get(id) ?? {};
    this.#buckets.set(id, bucket.primary || bucket.secondary ? bucket : { ...bucket, primary, secondary });

    const applying = [...this.#buckets].flatMap(([key, each]) =>
      key === MAIN_BUCKET ||
      each.rateLimitReachedType ||
      [key, each.limitName].some((name) => name && simplified(model).endsWith(simplified(name)))
        ? each
        : [],
    );
    const [fullest] = applying
      .flatMap((each) => [each.primary ?? [], each.secondary ?? []].flat())
      .toSorted((a, b) => b.usedPercent - a.usedPercent);
    if (!fullest) return null;

    const { usedPercent, windowDurationMins: minutes, resetsAt } = fullest;
    const isReached = applying.some((each) => each.rateLimitReachedType ?? each.spendControlReached);
    const hasCredits = this.#credits?.hasCredits || this.#credits?.unlimited;
    return {
      status: isReached ? 'rejected' : usedPercent >= WARNING_PERCENT ? 'warning' : 'allowed',
      window: minutes === MINUTES_A_WEEK ? 'weekly' : minutes ? `${Math.round(minutes / 60)}-hour` : null,
      resetsAt: resetsAt ? resetsAt * 1000 : null,
      utilization: usedPercent / 100,
      ...(!isReached && usedPercent >= 100 && hasCredits && { isExtraUsage: true }),
    };
  }
}
