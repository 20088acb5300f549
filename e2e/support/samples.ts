export const PIXEL_PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

export const SKILL = '---\nname: tidy\ndescription: Tidies a folder\n---\nTidy $ARGUMENTS now.\n';

export const QUESTIONS = [
  {
    question: 'Which runner?',
    header: 'Runner',
    multiSelect: false,
    options: [
      { label: 'Vitest', description: 'Fast' },
      { label: 'Jest', description: 'Common' },
    ],
  },
  {
    question: 'Which checks?',
    header: 'Checks',
    multiSelect: true,
    options: [
      { label: 'Lint', description: 'Style' },
      { label: 'Types', description: 'Safety' },
    ],
  },
  {
    question: 'Which name?',
    header: 'Name',
    multiSelect: false,
    options: [
      { label: 'one', description: 'Short' },
      { label: 'two', description: 'Also short' },
    ],
  },
];

export const RICH_MARKDOWN = `## Findings

Some **bold**, *soft*, ~~struck~~ and \`coded\` words, and a [link](https://example.com).

| File | Lines |
| --- | ---: |
| \`greet.js\` | 4 |

- [x] Read the code
- [ ] Change it
  1. Carefully
     - and nested

> A remark.

\`\`\`ts
// Doubles it
const double = (value: number): string => \`\${value * 2}\`;
\`\`\`

\`\`\`mermaid
flowchart LR
  Prompt --> Agent --> Reply
\`\`\`

The end.`;

export const rateLimit = (status: string, utilization: number): object => ({
  type: 'rate_limit_event',
  rate_limit_info: {
    status,
    utilization,
    rateLimitType: 'five_hour',
    resetsAt: Math.round(Date.now() / 1000) + 2.5 * 3600,
  },
});
