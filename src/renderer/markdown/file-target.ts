const WITH_LINE = /^(.*?)(?::(\d+)(?::\d+)?|#L(\d+)(?:-L?\d+)?|#.*)?$/;

/** Reads "src/a.ts:12", "a.ts#L12" or a file: URL. Null for anything else. */
export function fileTarget(href: string): { path: string; line: number | null } | null {
  const [, target = '', colonLine, hashLine] = WITH_LINE.exec(href.replace(/^file:\/\/(?=\/)/, '')) ?? [];
  if (target === '' || target.startsWith('//') || /^[^/]*:/.test(target)) return null;
  const line = Number(colonLine ?? hashLine) || null;
  try {
    return { path: decodeURIComponent(target), line };
  } catch {
    return { path: target, line };
  }
}
