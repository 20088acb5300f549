export type TextRange = readonly [start: number, end: number];

/** A character with its accents, or a Hangul syllable in parts. ASCII needs only lower case, and Han nothing. */
// oxlint-disable-next-line no-control-regex, no-misleading-character-class
const CLUSTER = /[^\0-\x7f\u4e00-\u9fff][\p{M}\u1160-\u11ff\uff9e\uff9f]{0,8}/gu;

/** Marks that writers may leave out: Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowels. U+0338 makes = into ≠, and stays. */
const OPTIONAL =
  // oxlint-disable-next-line no-misleading-character-class
  /[\u0300-\u0337\u0339-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\p{Default_Ignorable_Code_Point}]/gu;

/** What Unicode does not decompose, by what people type for it. */
const TYPED_AS = new Map(
  Object.entries({
    "'": '‘’‚‛ʼ′',
    '"': '“”„‟«»',
    '-': '‐‒–—−',
    ' ': '\u1680\u2028\u2029',
    ae: 'æ',
    d: 'đ',
    l: 'ł',
    o: 'ø',
    oe: 'œ',
  }).flatMap(([typed, written]) => Array.from(written, (character) => [character, typed] as const)),
);

const MAX_CACHED = 50_000;
const cache = new Map<string, string>();

function foldCluster(cluster: string): string {
  let folded = cache.get(cluster);
  if (folded !== undefined) return folded;
  // Going through upper case makes ß into ss, ı into i and ς into σ.
  const bare = cluster.normalize('NFKD').replace(OPTIONAL, '').toLowerCase().toUpperCase().toLowerCase();
  folded = Array.from(bare.normalize('NFC'), (character) => TYPED_AS.get(character) ?? character).join('');
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(cluster, folded);
  return folded;
}

/** Text as it is matched: in lower case, with no accents, and with straight quotes. */
export const fold = (text: string): string => text.replace(CLUSTER, foldCluster).toLowerCase();

/** Where ranges of `fold(text)` are in `text`, widened to whole characters. */
export function unfoldRanges(text: string, ranges: readonly TextRange[]): readonly TextRange[] {
  if (ranges.length === 0 || text.search(CLUSTER) === -1) return ranges;
  // For each unit of the folded text, where its character begins.
  const origins: number[] = [];
  let at = 0;
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    while (at < index) origins.push(at++);
    for (let left = foldCluster(cluster).length; left > 0; left--) origins.push(index);
    at += cluster.length;
  }
  while (at < text.length) origins.push(at++);

  return ranges.map(([start, end]) => {
    let next = end;
    while (next < origins.length && origins[next] === origins[end - 1]) next++;
    return [origins[start] ?? text.length, origins[next] ?? text.length];
  });
}
