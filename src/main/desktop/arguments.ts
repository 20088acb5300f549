import { resolve } from 'node:path';
import { z } from 'zod';

/** The paths among the arguments. Run as `electron .`, the first of them is the app itself. */
export function pathArguments(argv: readonly string[], isUnpackaged: boolean): string[] {
  const positional = argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return positional.slice(isUnpackaged ? 1 : 0).map((path) => resolve(path));
}

// Electron's hand-over breaks on the zero bytes of a string that is not Latin-1, and the second
// launch then kills the first. So the paths travel as ASCII.
export const packPaths = (paths: readonly string[]): { paths: string } => ({
  paths: encodeURIComponent(JSON.stringify(paths)),
});

export function unpackPaths(data: unknown): string[] {
  const { paths } = z.object({ paths: z.string() }).parse(data);
  return z.array(z.string()).parse(JSON.parse(decodeURIComponent(paths)));
}
