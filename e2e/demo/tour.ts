import { readFileSync } from 'node:fs';
import type { Scratch } from '../support/scratch.ts';
import type { Script } from '../support/scripted-model.ts';
import { pause, type Reply, run, say, think, callTool } from '../support/steps.ts';

export const DEMO_ARGUMENTS = ['--label=Demo · scripted model'];

const READING_PACE = { characters: 5, intervalMs: 12 };

const RETRY_SOURCE = `/** Calls a task until it succeeds, waiting between attempts. */
export async function retry(task, { attempts = 3, delayMs = 100 } = {}) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await task();
    } catch (error) {
      if (attempt >= attempts) throw error;
      await new Promise((resolve) => setTimeout(resolve, delayMs));
    }
  }
}
`;

const CHECK_SOURCE = String.raw`#!/bin/sh
if grep -q 'delayMs \* 2' src/retry.js; then
  printf '\033[32m✓\033[0m the delay doubles with each attempt\n'
else
  printf '\033[33m•\033[0m the delay is the same for each attempt\n'
fi
`;

const FLAT = 'resolve, delayMs)';
const DOUBLING = 'resolve, delayMs * 2 ** (attempt - 1))';

const summary = (
  isDoubling: boolean,
): string => `The delay is now **${isDoubling ? 'doubled after each failure' : 'the same after each failure'}**. With the defaults:

| Attempt | Wait before it |
| --- | ---: |
| 2 | 100 ms |
| 3 | ${isDoubling ? 200 : 100} ms |

\`\`\`js
const page = await retry(() => fetch(url), { attempts: 5 });
\`\`\`

That was a script, but the tools were real. Send anything to go round again, and try **Deny** or **Stop** on the way.`;

/** Fills the project, and returns a script that answers any prompt with a tour. */
export function prepareTour(scratch: Scratch): Script {
  scratch.write('src/retry.js', RETRY_SOURCE);
  scratch.write('check.sh', CHECK_SOURCE);
  const source = scratch.path('src/retry.js');
  const isDoubling = (): boolean => readFileSync(source, 'utf8').includes(DOUBLING);

  const steps: (() => Reply)[] = [
    () => [
      pause(300),
      think(
        'Whatever was asked, this scripted model gives the tour: read the code, change the retry delay, then check it.',
        { characters: 3, intervalMs: 30 },
      ),
      say('I’ll read the code first.', READING_PACE),
      callTool('Read', { file_path: source }),
      callTool('Read', { file_path: scratch.path('check.sh') }),
    ],
    () => {
      const [old_string, new_string] = isDoubling() ? [DOUBLING, FLAT] : [FLAT, DOUBLING];
      const finding = isDoubling()
        ? '`retry` already backs off. I’ll put the flat delay back.'
        : '`retry` waits the same time after every failure. It should back off.';
      return [say(finding, READING_PACE), callTool('Edit', { file_path: source, old_string, new_string })];
    },
    () => [run('sh check.sh', { description: 'Check the delay' })],
  ];
  return ({ step }) => steps[step]?.() ?? [say(summary(isDoubling()), READING_PACE)];
}
