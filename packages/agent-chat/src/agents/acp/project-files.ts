/** Hidden files and folders, such as .git and .gemini, hold settings and hooks. This also rules out `..`. */
const HIDDEN = /(^|\/)\./;

/** Whether a path is inside the project, and is not hidden. It must have no links left to resolve. */
export function isOrdinaryProjectFile(path: string, folder: string): boolean {
  const prefix = folder.replace(/\/*$/, '/');
  return path.startsWith(prefix) && !HIDDEN.test(path.slice(prefix.length));
}
