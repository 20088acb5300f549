import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Database } from './database.ts';

const folder = mkdtempSync(join(tmpdir(), 'parley-database-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('once damage has shown, nothing more is written, even to a table that is sound', () => {
  const path = join(folder, 'journal.db');
  const database = new Database(path);
  database.exec('CREATE TABLE sound (value); CREATE TABLE spoilt (value); INSERT INTO spoilt VALUES (1)');
  database.emptyLog();
  const [{ start, size }] = database.all(
    `SELECT (rootpage - 1) * page_size AS start, page_size AS size FROM sqlite_schema, pragma_page_size WHERE name = 'spoilt'`,
  );
  writeFileSync(path, readFileSync(path).fill(0xff, start, start + size));
  // Otherwise the page would be read from the cache.
  database.exec('PRAGMA shrink_memory');
  database.run('INSERT INTO sound VALUES (?)', 'before');

  expect(() => database.all('SELECT * FROM spoilt')).toThrow('is damaged');
  expect(() => database.run('INSERT INTO sound VALUES (?)', 'after')).toThrow('is damaged');
  expect(database.all('SELECT value FROM sound')).toEqual([{ value: 'before' }]);
  database.close();
});
