import { statSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { damaged, explain, isDamage } from './errors.ts';
import { withPacks } from './packs.ts';
import { APPLICATION_ID, MIGRATIONS } from './schema.ts';

/** Checking reads the whole file. A larger one would delay the launch, so there damage shows when it is first read. */
const MAX_CHECKED_BYTES = 16 * 1024 * 1024;
const BUSY_MS = 2000;

/** An open journal at the current version, with prepared statements and errors that name their cause. */
export class Database {
  readonly path: string;
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #damage: unknown;

  /** With no migrations, it only reads a file that another connection has opened. */
  constructor(path: string, migrations: readonly string[] | 'readOnly' = MIGRATIONS) {
    this.path = path;
    try {
      if (migrations === 'readOnly') {
        this.#connection = withPacks(new DatabaseSync(path, { readOnly: true, timeout: BUSY_MS }));
        return;
      }
      const version = inspect(path, migrations.length);
      this.#connection = withPacks(new DatabaseSync(path));
      // In WAL mode, NORMAL loses nothing when the app dies, and at most the last moments when the power does.
      this.#connection.exec(
        'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON',
      );
      const pending = migrations.slice(version);
      if (pending.length > 0)
        this.transaction(() => this.exec(`${pending.join(';')}; PRAGMA user_version = ${migrations.length}`));
    } catch (error) {
      throw explain(error, path);
    }
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#guarded(() => this.#prepared(sql).all(...values) as Row[]);
  }

  /** The rows one by one, for a reader that may stop early. */
  find<Row>(sql: string, values: SQLInputValue[], isLast: (row: Row) => boolean): void {
    this.#guarded(() => {
      for (const row of this.#prepared(sql).iterate(...values)) if (isLast(row as Row)) break;
    });
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#guarded(() => this.#prepared(sql).run(...values));
  }

  exec(sql: string): void {
    this.#guarded(() => this.#connection.exec(sql));
  }

  transaction(work: () => void): void {
    this.run('BEGIN IMMEDIATE');
    try {
      work();
      this.run('COMMIT');
    } catch (error) {
      // Some errors, a full disk among them, roll back by themselves.
      if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
      throw error;
    }
  }

  /** Many small reads, which lock the file once instead of each time. */
  snapshot<Value>(read: () => Value): Value {
    this.run('BEGIN');
    try {
      return read();
    } finally {
      if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
    }
  }

  /** Empties the write-ahead log, which may hold text that has been erased. Readers are brief, and are waited for. */
  emptyLog(): void {
    this.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 0`);
  }

  close(): void {
    this.#connection.close();
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#connection.prepare(sql)));
    return statement;
  }

  #guarded<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      if (isDamage(error)) {
        this.#damage = error;
        this.#connection.exec('PRAGMA query_only = ON');
      }
      // A write that is refused from then on would otherwise be put down to a full disk.
      throw explain(this.#damage ?? error, this.path);
    }
  }
}

/** Returns the file's version, or refuses it. It reads only, so that a refused file stays exactly as it was. */
function inspect(path: string, currentVersion: number): number {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0) return 0;
  const connection = new DatabaseSync(path, { readOnly: true });
  try {
    const pragma = (name: string): unknown =>
      Object.values(connection.prepare(`PRAGMA ${name}`).get() ?? {})[0];
    const version = Number(pragma('user_version'));
    if (pragma('application_id') !== APPLICATION_ID && pragma('schema_version') !== 0)
      throw damaged(path, 'it is not a Parley database');
    if (version > currentVersion) {
      throw new Error(
        `Parley’s history at ${path} was written by a newer version of Parley, and has been left as it is. Update Parley to open it.`,
      );
    }
    if (size <= MAX_CHECKED_BYTES && pragma('quick_check(1)') !== 'ok')
      throw damaged(path, 'it fails its integrity check');
    return version;
  } finally {
    connection.close();
  }
}
