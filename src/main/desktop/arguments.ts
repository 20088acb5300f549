import { resolve } from 'node:path';

/** The paths among the arguments. Run as `electron .`, the first of them is the app itself. */
export function pathArguments(argv: readonly string[], isUnpackaged: boolean): string[] {
  const positional = argv.slice(1).filter((argument) => !argument.startsWith('-'));
  return positional.slice(isUnpackaged ? 1 : 0).map((path) => resolve(path));
}
