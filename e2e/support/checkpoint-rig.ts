import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SAMPLE_RESULT, sample } from '@parley/agent-chat/testing';
import { Changes } from '../../src/main/changes/changes.ts';
import { Chats } from '../../src/main/chats/chats.ts';
import { TurnCheckpoints } from '../../src/main/chats/turn-checkpoints.ts';
import { Actions } from '../../src/main/checkpoints/actions.ts';
import { Migration } from '../../src/main/checkpoints/migration.ts';
import { Stores } from '../../src/main/checkpoints/stores.ts';
import { Database } from '../../src/main/journal/database.ts';
import { JournalStore } from '../../src/main/journal/store.ts';
import { Restores } from '../../src/main/restore/restores.ts';
import { across } from './history-rig.ts';

/** Files' times come from a coarse clock, and nobody acts within one tick of another. */
const TICK_MS = 12;
export const DEFAULTS = { ticked: [], unticked: [] };

let count = 0;

/** Main's checkpoints on real git, files and journal. A test plays the agents and the user. */
export class CheckpointRig {
  readonly errors = [];

  constructor(scratch, { budgetBytes, database = new Database(':memory:'), prepareRewind } = {}) {
    mkdirSync(scratch.data, { recursive: true });
    const environment = async () => scratch.env;
    const logError = (error) => void this.errors.push(error);
    const journal = across(new JournalStore(database));
    const stores = new Stores({
      path: join(scratch.data, 'checkpoints'),
      environment,
      logError,
      budgetBytes,
    });
    const migration = new Migration({ journal, stores, environment, logError });
    const shared = { journal, stores, environment, actions: new Actions(), isTrusted: () => true };
    const chats = new Chats({
      ...shared,
      isInSight: () => false,
      checkpointsOf: (log) => new TurnCheckpoints(log, shared),
    });
    const changes = new Changes({
      ...shared,
      chats,
      migrated: (id) => migration.of(id),
      knownEdits: async () => [],
    });
    const restores = new Restores({ chats, changes, journal, isInTerminal: () => false, prepareRewind });
    Object.assign(this, { scratch, database, journal, stores, migration, chats, changes, restores });
  }

  /** As the user, or anyone else who is no agent. */
  async shell(script, cwd = this.scratch.project) {
    await sleep(TICK_MS);
    const output = execFileSync('/bin/bash', ['-ec', script], {
      cwd,
      env: this.scratch.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
    await sleep(TICK_MS);
    return output.trim();
  }

  async newChat({ folder = this.scratch.project, agentKind = 'claude' } = {}) {
    return this.chat(await this.chats.add({ folder, agentKind, title: `Chat ${++count}`, updatedAt: 0 }));
  }

  async chat(id) {
    return new PlayedChat(this, await this.chats.get(id));
  }

  async close() {
    this.stores.close();
    await Promise.all((await this.chats.loaded()).map(({ checkpoints }) => checkpoints.settled));
  }
}

class PlayedChat {
  constructor(rig, { log, checkpoints }) {
    Object.assign(this, { rig, log, checkpoints, id: log.summary.id, folder: log.summary.folder });
  }

  emit(type, fields) {
    const event = sample(type, { turnID: this.turnID, at: Date.now(), ...fields });
    this.log.record(event);
    this.checkpoints.saw(event);
  }

  async begin(origin = 'user') {
    if (origin === 'user') await this.checkpoints.beforePrompt();
    this.turnID = `turn-${++count}`;
    this.emit('turnStarted', { origin });
    await this.log.flush();
    return this.turnID;
  }

  async end(outcome = 'completed') {
    this.emit('sessionEnd', { result: { ...SAMPLE_RESULT, outcome } });
    await this.checkpoints.settled;
    await this.log.flush();
  }

  /** Resolves, once the tool may run, to the function that ends it. */
  async startTool(kind, detail) {
    const id = `call-${++count}`;
    this.emit('toolCallStarted', { id, kind });
    this.emit('toolCallInputReady', { id, detail });
    if (this.log.summary.agentKind === 'claude')
      await this.checkpoints.tools.beforeTool({ id, name: 'Tool', kind, detail });
    const end = async () => {
      this.emit('toolCallCompleted', { id });
      await this.checkpoints.settled;
    };
    return Object.assign(end, { id });
  }

  startCommand(command) {
    return this.startTool('execute', { type: 'command', command, leavesSandbox: false });
  }

  async run(command) {
    const end = await this.startCommand(command);
    await this.rig.shell(command, this.folder);
    await end();
  }

  async write(name, content) {
    const path = resolve(this.folder, name);
    const end = await this.startTool('edit', { type: 'edit', path, change: { type: 'write', content } });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    await end();
  }

  /** Each step is a command of the agent's, or a function. */
  async turn(...steps) {
    const turnID = await this.begin();
    for (const step of steps) await (typeof step === 'string' ? this.run(step) : step());
    await this.end();
    return turnID;
  }

  preview(turnID) {
    return this.rig.restores.preview(this.id, { type: 'beforeTurn', turnID });
  }

  /** The dialog's rows, as text. */
  async rows(turnID) {
    const { files, unrestorable } = await this.preview(turnID);
    const name = (path) => relative(this.folder, path);
    return [
      ...files.map(
        ({ isTicked, effect, path, reason }) =>
          `[${isTicked ? 'x' : ' '}] ${effect} ${name(path)}: ${reason}`,
      ),
      ...unrestorable.map(({ path, reason }) => `cannot ${name(path)}: ${reason}`),
    ];
  }

  goBack(turnID, choice = DEFAULTS) {
    return this.rig.restores.restore(this.id, { type: 'beforeTurn', turnID }, choice);
  }

  undo({ at }) {
    return this.revert({ type: 'restore', at }, null);
  }

  revert(scope, paths) {
    return this.rig.restores.restore(this.id, { type: 'scope', scope, paths }, DEFAULTS);
  }

  async list(scope) {
    return (await this.rig.changes.list(this.id, scope)).files.map(({ status, path }) => `${status} ${path}`);
  }

  async notices() {
    await this.log.flush();
    const { events } = await this.rig.journal.snapshot(this.id);
    return JSON.parse(events).flatMap((event) => event.notice?.text ?? []);
  }
}
