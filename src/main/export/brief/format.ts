// A brief's layout, which a later brief reads again so that it need not quote this one.

import { BRIEF_CLOSING, PLAN_BRIEF_CLOSING } from '../../../preload/brief.ts';

const TITLES = {
  goal: 'Goal',
  words: 'What else the user said',
  plan: 'The approved plan',
  summary: 'The agent’s summary of earlier work',
  denied: 'What was denied earlier',
  turns: 'Recent turns',
  files: 'Files changed',
  tasks: 'Open plan',
};
export type Sections = Record<keyof typeof TITLES, string>;

const INDENT = '  ';
const AGENTS_LINE = /^(?:Agent|Command|Ran|Failed|Stopped|Denied, not done|The turn did not finish|- )/;

/** Later lines are indented, so that no text can pass for a heading or another entry. */
export const entry = (label: string, text: string): string =>
  `${label}${text.trim().replaceAll('\n', `\n${INDENT}`)}`;

export function formatSections(sections: Sections): string {
  return Object.entries(TITLES)
    .flatMap(([name, title]) => {
      const text = sections[name as keyof Sections];
      return text ? `## ${title}\n\n${text}` : [];
    })
    .join('\n\n');
}

export interface Inherited {
  goal: string;
  plan: string;
  summary: string;
  readonly words: string[];
  readonly denied: string[];
  readonly files: string[];
}

/** What still counts of an earlier brief. Lines that the user added to it are their words. */
export function readBrief(brief: string): Inherited {
  const found: Inherited = { goal: '', plan: '', summary: '', words: [], denied: [], files: [] };
  let section = '';
  for (const block of brief.split(/\n(?! {2})/).slice(1)) {
    const text = block
      .replaceAll(`\n${INDENT}`, '\n')
      .replace(BRIEF_CLOSING, '')
      .replace(PLAN_BRIEF_CLOSING, '')
      .trim();
    const heading = Object.entries(TITLES).find(([, title]) => text === `## ${title}`)?.[0];
    if (heading) section = heading;
    else if (!text) continue;
    else if ((section === 'goal' || section === 'plan' || section === 'summary') && !found[section])
      found[section] = text;
    else if (section === 'files' && text.startsWith('- '))
      found.files.push(text.slice(2).split('\n', 1).join(''));
    else if (text.startsWith('Denied, not done: ')) found.denied.push(text.replace('Denied, not done: ', ''));
    else if (!AGENTS_LINE.test(text)) found.words.push(text.replace(/^User: /, ''));
  }
  return found;
}
