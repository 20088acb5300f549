// Passes the CLI's output through, adding a file's lines after its first `init`.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

let extra = readFileSync(process.argv[2], 'utf8');
for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${line}\n`);
  if (!line.includes('"subtype":"init"')) continue;
  process.stdout.write(extra);
  extra = '';
}
