// OpenCode quotes a faulty config, API keys included, so only the parts known to hold none of it are kept.

const FILE =
  /^Error: (Config file at .+? is not valid JSON\(C\)|Configuration is invalid(?: at .+?(?=: |$))?)/;
const SYNTAX_MISTAKE = /^[A-Za-z]+ at line \d+, column \d+$/;
const SCHEMA_ISSUE = /^↳ (?:(Missing key)|(Expected .+?), got .*) (\S+)$/;

function safePartOf(line: string): string | undefined {
  const [, missing, expected, key] = SCHEMA_ISSUE.exec(line) ?? [];
  if (key) return `${missing ?? expected} at ${key}`;
  return FILE.exec(line)?.[1] ?? SYNTAX_MISTAKE.exec(line)?.[0];
}

/** Says where the mistake is, from the stderr of an `opencode COMMAND` that failed. */
export function describeMistake(stderr: string, command: string): string {
  // oxlint-disable-next-line no-control-regex
  const lines = stderr.replace(/\u001b\[[\d;]*m/g, '').split(/\r?\n/);
  const parts = lines.flatMap((line) => safePartOf(line) ?? []);
  return parts.join('\n') || `Run “opencode ${command}” in this folder to see why.`;
}
