import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { once } from 'node:events';
import { replayContent } from '@parley/agent-chat';
import { describeChat } from '@parley/agent-chat/testing';
import { Chats } from '../../src/main/chats/chats.ts';
import { Database } from '../../src/main/journal/database.ts';
import { JournalStore } from '../../src/main/journal/store.ts';
import { Library } from '../../src/main/library/library.ts';
import { LibraryService } from '../../src/main/library/library-service.ts';
import { Search } from '../../src/main/search/search.ts';
import { SearchService } from '../../src/main/search/search-service.ts';

/** An object as another thread would see it. */
export const across = (target) =>
  new Proxy(
    {},
    {
      get:
        (_, name) =>
        async (...args) =>
          target[name](...args),
    },
  );

/** The library and the search on real files, all on one thread. */
export const NO_CHECKPOINTS = { warmUp() {}, saw() {}, async beforePrompt() {}, async halt() {} };

export class HistoryRig {
  root = mkdtempSync(join(tmpdir(), 'parley-history-'));
  config = join(this.root, 'config');
  home = join(this.root, 'home');
  data = join(this.root, 'data');
  errors = [];

  async start() {
    await this.stop();
    mkdirSync(this.data, { recursive: true });
    const paths = { journal: join(this.data, 'journal.db'), index: join(this.data, 'search.db') };
    this.store = new JournalStore(new Database(paths.journal));
    this.service = new LibraryService(new Database(paths.journal, 'readOnly'));
    const [journal, reader, writer] = [this.store, new SearchService(paths), new SearchService(paths)].map(
      across,
    );
    const logError = (error) => this.errors.push(error);
    this.search = new Search({
      indexPath: paths.index,
      useReader: (work) => work(reader),
      useWriter: (work) => work(writer),
      logError,
    });
    this.chats = new Chats({
      journal,
      checkpointsOf: () => NO_CHECKPOINTS,
      isInSight: () => false,
      eraseFiles: (id) => this.search.erase(id),
    });
    await this.chats.restore(this.store.overview());
    this.library = new Library({
      chats: this.chats,
      journal,
      use: (work) => work(across(this.service)),
      environmentOf: async () => ({ CLAUDE_CONFIG_DIR: this.config, HOME: this.home }),
      shownChatID: () => null,
    }).on('failed', logError);
    return this;
  }

  async stop() {
    await this.library?.close();
    await this.chats?.shutDown();
    await this.search?.update();
  }

  async remove() {
    await this.stop();
    rmSync(this.root, { recursive: true });
  }

  async scan() {
    this.library.scan();
    await once(this.library, 'idle');
    return this.chats.summaries;
  }

  /** The whole chat, as a window would load it. */
  content(id = this.chats.summaries[0].id) {
    let page = this.store.snapshot(id, 'start');
    let content = replayContent(JSON.parse(page.events));
    while (page.hasLaterTurns ?? page.hasMore) {
      page = this.store.pageBeside(id, content.turns.at(-1).id, 'later');
      content = replayContent(JSON.parse(page.events), content);
    }
    return content;
  }

  lines(id) {
    return describeChat(this.content(id));
  }
}
