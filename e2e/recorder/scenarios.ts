import type { ModelRequest } from '../support/model-request.ts';
import type { Scratch } from '../support/scratch.ts';
import {
  fail,
  gate,
  hangUp,
  pause,
  type Reply,
  run,
  runOutOfTokens,
  say,
  think,
  callTool,
} from '../support/steps.ts';

export interface Scenario {
  readonly prompts: readonly string[];
  /** The main agent's replies, in order. */
  readonly replies: (scratch: Scratch) => Reply[];
  readonly subagent?: (request: ModelRequest, scratch: Scratch) => Reply;
  readonly deny?: string;
  /** Interrupts at the first line of output that holds this text. */
  readonly interruptAt?: string;
  /** Turns that the CLI begins by itself, to wait for. */
  readonly extraTurns?: number;
  readonly env?: Record<string, string>;
}

export const SUBAGENT_PROMPT = 'Read the README and report.';

const PIECES = { characters: 7, intervalMs: 2 };
const read = (scratch: Scratch, path: string) => callTool('Read', { file_path: scratch.path(path) });
const delegate = (run_in_background: boolean) =>
  callTool('Agent', {
    description: 'Inspect the README',
    prompt: SUBAGENT_PROMPT,
    subagent_type: 'general-purpose',
    run_in_background,
  });

function* subagent({ step }: ModelRequest, scratch: Scratch): Reply {
  // Long enough for a background agent to outlive the turn that launched it.
  yield pause(500);
  yield* (
    [[think('Start with the file.'), read(scratch, 'README.md')], [run('touch seen.txt')]][step] ?? [
      say('It says hello.'),
    ]
  );
}

export const SCENARIOS: Record<string, Scenario> = {
  text: {
    prompts: ['First', 'Second'],
    replies: () => [
      [think('A greeting is wanted.', PIECES), say('Héllo 🙂 世界, **twice** twice.', PIECES)],
      [say('Same. Same. Same. ', { characters: 6, intervalMs: 2 })],
    ],
  },
  tools: {
    prompts: ['Go'],
    replies: (scratch) => [
      [say('Two at once.'), read(scratch, 'src/greet.js'), read(scratch, 'README.md')],
      [
        callTool('Edit', {
          file_path: scratch.path('src/greet.js'),
          old_string: '"Hello "',
          new_string: '"Hi "',
        }),
      ],
      [callTool('Write', { file_path: scratch.path('notes.txt'), content: 'one\ntwo\n' })],
      [run('echo partial; exit 3'), read(scratch, 'missing.txt')],
      [say('Done.')],
    ],
  },
  denied: { prompts: ['Go'], deny: 'Keep it.', replies: () => [[run('rm README.md')], [say('Understood.')]] },
  'interrupt-text': {
    prompts: ['Go', 'Again'],
    interruptAt: 'text_delta',
    replies: () => [[say('So far'), gate()], [say('Still here.')]],
  },
  'interrupt-thinking': {
    prompts: ['Go'],
    interruptAt: 'thinking_delta',
    replies: () => [[think('Hmm'), gate()]],
  },
  'interrupt-approval': {
    prompts: ['Go'],
    interruptAt: 'can_use_tool',
    replies: () => [[run('rm README.md')]],
  },
  retry: { prompts: ['Go'], replies: () => [[fail(529)], [say('Recovered.')]] },
  'broken-stream': {
    prompts: ['Go'],
    replies: () => [[think('Kept.'), say('Lost'), pause(500), hangUp], [say('Second attempt.')]],
  },
  'max-tokens': { prompts: ['Go'], replies: () => [[say('Cut o'), runOutOfTokens], [say('ff.')]] },
  'api-error': {
    prompts: ['Go'],
    replies: () => [[fail(400, 'Your credit balance is too low to access the API.')]],
  },
  'signed-out': { prompts: ['Go'], env: { ANTHROPIC_API_KEY: '' }, replies: () => [] },
  subagent: { prompts: ['Go'], subagent, replies: () => [[delegate(false)], [say('It reported.')]] },
  'subagent-background': {
    prompts: ['Go'],
    subagent,
    extraTurns: 1,
    replies: () => [[delegate(true)], [say('Launched.')], [say('It reported.')]],
  },
  'command-background': {
    prompts: ['Go'],
    extraTurns: 1,
    replies: () => [
      [run('sleep 1; echo built', { run_in_background: true })],
      [say('Launched.')],
      [say('It finished.')],
    ],
  },
  'compact-and-clear': {
    prompts: ['First', '/compact', '/clear', 'Anew'],
    replies: () => [
      [say('One.')],
      [say('<summary>The user said First, and got One.</summary>')],
      [say('Two.')],
    ],
  },
  'task-list': {
    prompts: ['Go'],
    replies: () => [
      [callTool('TaskCreate', { subject: 'Write tests', description: 'Cover greet' })],
      [callTool('TaskUpdate', { taskId: '1', status: 'in_progress' })],
      [say('Planned.')],
    ],
  },
};
