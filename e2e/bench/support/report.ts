export const percentile = (values: readonly number[], fraction: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))] ?? NaN;

const format = (value: number, unit: string): string =>
  `${value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : 0 })} ${unit}`;

export class Report {
  readonly seed: number;
  readonly rounds: number;
  hasMiss = false;

  constructor(seed: number, rounds: number) {
    this.seed = seed;
    this.rounds = rounds;
  }

  /** Runs a round several times, and returns the median of each of its figures. */
  async medians<Name extends string>(
    round: () => Promise<Record<Name, number>> | Record<Name, number>,
    count = this.rounds,
  ): Promise<Record<Name, number>> {
    const rounds: Record<Name, number>[] = [];
    while (rounds.length < count) rounds.push(await round());
    const names = Object.keys(rounds[0] ?? {}) as Name[];
    return Object.fromEntries(
      names.map((name) => [
        name,
        percentile(
          rounds.map((each) => each[name]),
          0.5,
        ),
      ]),
    ) as Record<Name, number>;
  }

  figure(name: string, value: number, unit: string): void {
    this.#row(name, format(value, unit), '', '', null);
  }

  limit(name: string, value: number, unit: string, most: number): void {
    this.#row(name, format(value, unit), '', `≤ ${format(most, unit)}`, value <= most);
  }

  ratio(
    name: string,
    value: number,
    unit: string,
    against: [name: string, value: number],
    most?: number,
  ): void {
    const ratio = value / against[1];
    this.#row(
      name,
      format(value, unit),
      `${ratio.toFixed(2)}x ${against[0]} (${format(against[1], unit)})`,
      most ? `≤ ${most}x` : '',
      most ? ratio <= most : null,
    );
  }

  #row(name: string, value: string, against: string, target: string, isMet: boolean | null): void {
    this.hasMiss ||= isMet === false;
    console.log(
      `| ${name} | ${value} | ${against} | ${target} | ${isMet === null ? '' : isMet ? 'yes' : '**no**'} |`,
    );
  }
}
