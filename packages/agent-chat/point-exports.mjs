// The workspace imports the source, but Node runs no TypeScript from node_modules. So the exports point at dist/ while npm packs.
import { readFileSync, writeFileSync } from 'node:fs';

const target = process.argv[2] === 'dist' ? '"./dist/$1.js"' : '"./src/$1.ts"';
writeFileSync(
  'package.json',
  readFileSync('package.json', 'utf8').replace(/"\.\/(?:src|dist)\/(.+)\.[jt]s"/g, target),
);
