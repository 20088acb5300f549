/** Enough to keep Node's file threads busy, and few enough to hold up no other file work for long. */
const AT_A_TIME = 64;

/** Maps a long list of file operations. After a failure no more begin, and those under way end first. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += AT_A_TIME) {
    const batch = items.slice(start, start + AT_A_TIME).map((item) => work(item));
    await Promise.allSettled(batch);
    results.push(...(await Promise.all(batch)));
  }
  return results;
}
