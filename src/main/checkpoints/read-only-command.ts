const READERS = new Set(
  `: [ [[ basename cat cd cmp cut date df diff dirname du echo exit false file grep head jq ls nl printf ps pwd
  readlink realpath rg seq sleep stat tail test tr true type uname wait wc which whoami`.split(/\s+/),
);
const KEYWORDS = /^(?:(?:if|then|elif|else|fi|while|until|do|done|!)(?:\s+|$))*/;
const GIT_READER =
  /^git (?:--no-pager )?(?:blame|diff|grep|log|ls-files|rev-parse|show|status)(?: |$)(?!.*--output)/;
const FIND = /^find(?: |$)(?!.*-(?:delete|exec|ok|fprint|fls))/;
const SED_PRINT = /^sed -n [\d,$]+p(?: [^-\s]\S*)*$/;

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const HARMLESS_REDIRECTION = /[\d&]?>\s*\/dev\/null|\d?>&\d/g;

/** Whether a shell command surely writes no file. What is not understood is taken to write. */
export function isReadOnlyCommand(command: string): boolean {
  if (/\$\(|`|<\(|<</.test(command)) return false;
  const bare = command
    .replaceAll(QUOTED, (quoted) => quoted.slice(1, -1).replaceAll(/[^\w,$-]/g, '_'))
    .replaceAll(HARMLESS_REDIRECTION, '');
  if (/[>'"(){}]/.test(bare)) return false;
  return bare.split(/[;&|\n]/).every((part) => {
    const simple = part.trim().replace(KEYWORDS, '').replaceAll(/\s+/g, ' ');
    const [program = ''] = simple.split(' ', 1);
    return (
      !program || READERS.has(program) || [GIT_READER, FIND, SED_PRINT].some((form) => form.test(simple))
    );
  });
}
