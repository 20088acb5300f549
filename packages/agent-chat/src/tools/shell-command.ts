// What a shell command's text says of the files that it writes. It can be a reason to ask, but never to allow.

const basename = (path: string): string => path.split('/').findLast(Boolean) ?? '';
const setOf = (names: string): Set<string> => new Set(names.split(/\s+/));

const KEYWORDS = setOf('if then elif else fi while until do done ! { } sudo time');
const READERS =
  setOf(`: [ [[ basename cat cd cmp cut date df diff dirname du echo exit false file grep head jq ls nl printf
  ps pwd readlink realpath rg seq sleep stat tail test tr true type uname wait wc which whoami`);
const OTHER_READERS = [
  /^git (?:--no-pager )?(?:blame|diff|grep|log|ls-files|rev-parse|show|status)(?: |$)(?!.*--output)/s,
  /^git branch(?: (?:-[arv]+|--all|--list|--show-current))*$/,
  /^(?:sort|uniq)(?: -[cdfhnruV]+)*$/,
  /^find(?: |$)(?!.*-(?:delete|exec|ok|fprint|fls))/s,
  /^sed -n [\d,$]+p(?: [^-\s]\S*)*$/,
];
const REMOVER = /^(?:rm|rmdir|unlink|truncate|git rm) /;
const WRITES_ITS_ARGUMENTS =
  /^(?:mv|cp|mkdir|touch|tee|ln|chmod|git (?:mv|checkout|restore)|(?:sed|perl)(?= (?:.* )?-\w*i)) /s;
/** These change many files that they do not name. */
const BULK_WRITER =
  /^git (?:reset|clean|checkout|restore|stash|apply|switch|merge|pull|rebase|clone|submodule) |^(?:tar|unzip|g(?:un)?zip|xz|patch|rsync|xargs|find) |--(?:write|fix)\b|\b(?:fmt|format|black|generate|codegen|create|init)\b/;
const INSTALLER = /^\S+ (?:-\S+ )*(?:install|i|add|remove|uninstall|update|upgrade|get|sync|mod)(?: |$)/;
const DEPENDENCY_FILE = /lock|^(?:package\.json|Cargo\.toml|go\.(?:mod|sum)|pyproject\.toml|Gemfile)$/;
/** People go on editing while these run. */
const WAITER =
  /^(?:\S+ ){0,3}(?:sleep|wait|watch|dev|serve|start|tests?|lint|check|typecheck|tsc|jest|vitest|pytest|mypy|eslint)(?:[: ]|$)/;

const MAX_LENGTH = 4000;
const HEREDOC = /<<-?\s*(['"]?)(\w+)\1(.*)\n(?:.*\n)*?\s*\2(?=\n|$)/g;
const TOKEN = /[\d&]?>[>&|]?|<+|&&|\|\||[;&|\n()]|(?:\\.|'[^']*'|"(?:[^"\\]|\\.)*"|[^\s;&|<>()'"\\])+|\S/gs;

/** Short enough to store, without the text that it only passes on. */
export const essenceOf = (command: string): string =>
  command.replaceAll(HEREDOC, '<<$2$3').slice(0, MAX_LENGTH);

interface Step {
  readonly words: string[];
  /** Where its output is sent. */
  readonly outputs: string[];
}

const lineOf = ({ words }: Step): string => words.join(' ');
const argumentsOf = ({ words }: Step): string[] => words.slice(1).filter((word) => !word.startsWith('-'));
const unquoted = (word: string): string => word.replaceAll(/\\(.)|'([^']*)'|"([^"]*)"/gs, '$1$2$3');

function pipelinesOf(command: string): Step[][] {
  let step: Step = { words: [], outputs: [] };
  const pipelines = [[step]];
  let redirection = '';
  for (const [token] of command.matchAll(TOKEN)) {
    if (/^(?:[;&|\n()]|&&|\|\|)$/.test(token)) {
      step = { words: [], outputs: [] };
      if (token === '|') pipelines.at(-1)?.push(step);
      else pipelines.push([step]);
    } else if (redirection) {
      if (token !== '/dev/null' && !(redirection.endsWith('&') && /^\d$/.test(token)))
        step.outputs.push(unquoted(token));
    } else if (!/^[\d&]?>|^</.test(token) && (step.words.length > 0 || !KEYWORDS.has(token)))
      step.words.push(unquoted(token));
    redirection = /^[\d&]?>/.test(token) ? token : '';
  }
  return pipelines;
}

const isReader = (step: Step): boolean =>
  step.words.length === 0 ||
  READERS.has(step.words[0] ?? '') ||
  OTHER_READERS.some((form) => form.test(lineOf(step)));

/** Whether a command surely writes no file. What is not understood is taken to write. */
export function isReadOnlyCommand(command: string): boolean {
  if (command.length > MAX_LENGTH || /\$\(|`|<<|\$'/.test(command)) return false;
  return pipelinesOf(command)
    .flat()
    .every((step) => step.outputs.length === 0 && isReader(step));
}

/** Matches the paths that a pattern such as `src/*.ts` stands for, from whichever folder it was given. */
function patternOf(glob: string): RegExp {
  const pieces = glob.replace(/^\.\//, '').split(/\*+/);
  const escaped = pieces.map((piece) => piece.replaceAll(/[^\w/]/g, '\\$&'));
  return new RegExp(`(?:^|/)${escaped.join('[^/]*')}(?:/|$)`);
}

export interface Writes {
  /** Whether the command names this path, or a folder above it, as one to write. The path is relative. */
  names(path: string): boolean;
  readonly isBulk: boolean;
  readonly waits: boolean;
}

export function writesOf(command: string): Writes {
  const steps = pipelinesOf(command).flat();
  const targets = steps.flatMap((step) => [
    ...step.outputs,
    ...(REMOVER.test(lineOf(step)) || WRITES_ITS_ARGUMENTS.test(lineOf(step)) ? argumentsOf(step) : []),
  ]);
  const lastNames = new Set(targets.map((target) => basename(target)));
  const allNames = new Set(targets.flatMap((target) => target.split('/')));
  // More wildcards than these would be slow to match.
  const patterns = targets
    .filter((target) => /^[^*]*(?:\*+[^*]+){0,2}\*+[^*]*$/.test(target) && /\w/.test(target))
    .map(patternOf);
  const writers = steps.filter((step) => !isReader(step)).map(lineOf);
  const installs = writers.some((line) => INSTALLER.test(line));
  return {
    names: (path) =>
      allNames.has(basename(path)) ||
      path.split('/').some((name) => lastNames.has(name)) ||
      patterns.some((pattern) => pattern.test(path)) ||
      (installs && DEPENDENCY_FILE.test(basename(path))),
    isBulk:
      writers.some((line) => BULK_WRITER.test(line)) || targets.some((target) => /[*?$]|^\.$/.test(target)),
    waits: steps.some(
      (step) => step.words[0] !== 'test' && step.words[0] !== 'echo' && WAITER.test(lineOf(step)),
    ),
  };
}

export interface Copies {
  /** For each pipeline, the base names that it has as arguments, and those that it may write. */
  readonly flows: readonly { readonly sources: Set<string>; readonly destinations: Set<string> }[];
  /** Base names that it deletes, and has not made itself. */
  readonly removed: Set<string>;
  readonly mentioned: Set<string>;
}

export function copiesOf(command: string): Copies {
  const namesIn = (words: readonly string[]): Set<string> => new Set(words.map((word) => basename(word)));
  const pipelines = pipelinesOf(command);
  const steps = pipelines.flat();
  const isRemover = (step: Step): boolean => REMOVER.test(lineOf(step));
  const made = steps.flatMap((step) => [
    ...step.outputs,
    ...(step.words[0] === 'tee' ? argumentsOf(step) : []),
  ]);
  return {
    flows: pipelines.map((pipeline) => {
      const given = pipeline.flatMap((step) => (isRemover(step) ? [] : argumentsOf(step)));
      const sources = namesIn(given).difference(
        namesIn(pipeline.flatMap((step) => (step.words[0] === 'tee' ? argumentsOf(step) : []))),
      );
      return { sources, destinations: namesIn([...given, ...pipeline.flatMap(({ outputs }) => outputs)]) };
    }),
    removed: namesIn(steps.filter(isRemover).flatMap(argumentsOf)).difference(namesIn(made)),
    mentioned: namesIn(steps.flatMap((step) => [...argumentsOf(step), ...step.outputs])),
  };
}
