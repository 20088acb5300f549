const WEB_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);

export const isWebLink = (url: string): boolean => WEB_PROTOCOLS.has(URL.parse(url)?.protocol ?? '');
