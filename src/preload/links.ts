const WEB_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);

export const isWebLink = (url: string): boolean => WEB_PROTOCOLS.has(URL.parse(url)?.protocol ?? '');

export const MAX_PATH_LENGTH = 1024;
/** Of the paths that a chat shows, this many are looked for on disk. */
export const MAX_CHECKED_PATHS = 5000;
