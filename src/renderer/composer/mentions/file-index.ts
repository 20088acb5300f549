import fuzzysort from 'fuzzysort';

const MAX_RESULTS = 30;
/** Ranking prepares each path, which for a whole repository takes most of a second. Only this many of a tier are ranked. */
const CANDIDATES_A_TIER = 150;

/** Almost any word's letters are somewhere along some path, and Enter would put that path in the word's place. */
const MIN_SCATTERED_SCORE = 0.3;

/** A project's files and folders, for fuzzy search. */
export class FileIndex {
  /** Shortest first, so that the first matches found are the likeliest. */
  readonly #paths: string[];
  readonly #lowered: string[];

  constructor(listing: string) {
    const files = listing.split('\0').filter(Boolean);
    const folders = new Set<string>();
    for (const file of files) {
      for (
        let end = file.lastIndexOf('/');
        end > 0 && !folders.has(file.slice(0, end + 1));
        end = file.lastIndexOf('/', end - 1)
      ) {
        folders.add(file.slice(0, end + 1));
      }
    }
    this.#paths = [...files, ...folders].sort((a, b) => a.length - b.length);
    // macOS may store "é" as two characters.
    this.#lowered = this.#paths.map((path) => path.normalize().toLowerCase());
  }

  search(query: string): string[] {
    const needle = query.normalize().toLowerCase();
    if (needle === '') return this.#paths.slice(0, MAX_RESULTS);
    const inName: number[] = [];
    const inPath: number[] = [];
    const scatteredInName: number[] = [];
    const scattered: number[] = [];
    for (let index = 0; index < this.#lowered.length && inName.length < CANDIDATES_A_TIER; index++) {
      const path = this.#lowered[index] ?? '';
      if (!holdsInOrder(path, needle, 0)) continue;
      const nameStart = path.lastIndexOf('/', path.length - 2) + 1;
      const tier = path.includes(needle, nameStart)
        ? inName
        : path.includes(needle)
          ? inPath
          : holdsInOrder(path, needle, nameStart)
            ? scatteredInName
            : scattered;
      if (tier.length < CANDIDATES_A_TIER) tier.push(index);
    }
    const ranked = (tier: number[], threshold: number): string[] =>
      fuzzysort
        .go(needle, tier, {
          key: (index) => this.#paths[index]?.normalize(),
          limit: MAX_RESULTS,
          threshold,
        })
        .map(({ obj }) => this.#paths[obj] ?? '');
    const found = [
      ...ranked(inName, 0),
      ...ranked([...inPath, ...scatteredInName], 0),
      ...ranked(scattered, MIN_SCATTERED_SCORE),
    ];
    fuzzysort.cleanup();
    return found.slice(0, MAX_RESULTS);
  }
}

function holdsInOrder(text: string, characters: string, from: number): boolean {
  let position = from;
  for (let index = 0; index < characters.length; index++) {
    position = text.indexOf(characters.charAt(index), position) + 1;
    if (position === 0) return false;
  }
  return true;
}
