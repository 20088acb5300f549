import type { ProbeResult } from '@parley/agent-chat/agents';
import type { Environment } from './environment.ts';
import { probe } from './installation.ts';

/** The file has no name while the program runs, so nothing is left behind however that ends. */
const THROUGH_FILE = `file=$(/usr/bin/mktemp) && exec 3>"$file" 4<"$file" && /bin/rm "$file" || exit
"$@" >&3 3>&- 4<&-; code=$?; /bin/cat <&4; exit $code`;

/** Some programs exit before a pipe has taken all of their output. A file takes it at once. */
export const probeWholeOutput = (
  path: string,
  args: readonly string[],
  env: Environment,
  cwd: string,
): Promise<ProbeResult> => probe('/bin/sh', ['-c', THROUGH_FILE, 'parley', path, ...args], env, cwd);
