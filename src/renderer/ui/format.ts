/** "0.4 s", "12 s", "3 min 5 s", "1 h 20 min". */
export function formatDuration(ms: number): string {
  return ms < 9950 ? `${(Math.max(ms, 0) / 1000).toFixed(1)} s` : formatSeconds(Math.round(ms / 1000) * 1000);
}

export function formatSeconds(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)} min ${seconds % 60} s` : formatMinutes(ms);
}

export function formatMinutes(ms: number): string {
  const minutes = Math.max(1, Math.floor(ms / 60_000));
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const formatCost = (usd: number): string => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  const [value, unit] = tokens < 999_500 ? [tokens / 1000, 'k'] : [tokens / 1e6, 'M'];
  return `${Number(value.toFixed(value < 10 ? 1 : 0))}${unit}`;
}

export const countOf = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

const MAX_NAMED = 5;

export const nameSome = (names: readonly string[]): string =>
  names.slice(0, MAX_NAMED).join(', ') +
  (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');

let timeFormats: { time: Intl.DateTimeFormat; dayAndTime: Intl.DateTimeFormat } | undefined;

/** The time, and the day too unless it is today. */
export function formatTime(at: number): string {
  timeFormats ??= {
    time: new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }),
    dayAndTime: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  };
  return (
    new Date(at).toDateString() === new Date().toDateString() ? timeFormats.time : timeFormats.dayAndTime
  ).format(at);
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1) || path;

export const relativeTo = (folder: string, path: string): string =>
  path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;

export const withTilde = (home: string, path: string): string =>
  path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
