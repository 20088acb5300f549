// `npm run bench -- [--seed N] [--rounds N] [suite…]`. docs/performance.md has the method.
import { parseArgs } from 'node:util';
import { changes } from './suites/changes.ts';
import { history } from './suites/history.ts';
import { library } from './suites/library.ts';
import { manyChats } from './suites/many-chats.ts';
import { pipeline } from './suites/pipeline.ts';
import { startup } from './suites/startup.ts';
import { streaming } from './suites/streaming.ts';
import { wide } from './suites/wide.ts';
import { Report } from './support/report.ts';

const SUITES = { pipeline, streaming, history, startup, manyChats, wide, library, changes };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, rounds: { type: 'string', default: '3' } },
});
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no suite "${unknown}". There are: ${Object.keys(SUITES).join(', ')}.`);

const report = new Report(Number(values.seed), Number(values.rounds));
console.log(`Seed ${values.seed}, medians of ${values.rounds}, Electron ${process.versions.electron}\n`);
console.log('| Measure | Parley | Against | Target | Met |\n| --- | --: | --- | --- | --- |');
for (const [name, suite] of Object.entries(SUITES))
  if (positionals.length === 0 || positionals.includes(name)) await suite(report);
process.exit(report.hasMiss ? 1 : 0);
