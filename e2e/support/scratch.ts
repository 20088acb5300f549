import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** The pinned CLI. Whatever else the machine has installed is never run. */
export const CLAUDE_PATH = createRequire(import.meta.url).resolve(
  `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
);

export const GREET_SOURCE = `/** Returns a greeting for the given name. */
export function greet(name) {
  return "Hello " + name;
}
`;

/** A throwaway project, home and data folder, with an environment built from nothing. */
export class Scratch {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'parley-')));
  readonly home = join(this.root, 'home');
  readonly bin = join(this.root, 'bin');
  readonly data = join(this.root, 'data');
  readonly claudeFolder = join(this.home, '.claude');
  readonly project: string;
  readonly modelURL: string;
  readonly env: Record<string, string>;

  constructor(modelURL: string, projectName = 'project') {
    this.modelURL = modelURL;
    this.project = join(this.root, projectName);
    const temporary = join(this.root, 'tmp');
    for (const folder of [this.home, this.bin, temporary]) mkdirSync(folder);
    symlinkSync(CLAUDE_PATH, join(this.bin, 'claude'));
    this.write('README.md', '# Greeter\n\nSays hello.\n');
    this.write('src/greet.js', GREET_SOURCE);

    this.env = {
      HOME: this.home,
      PATH: '',
      SHELL: '/bin/bash',
      // With a locale that is not installed, Chromium leaves non-ASCII file names out of a drop.
      LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
      TMPDIR: temporary,
      CLAUDE_CODE_TMPDIR: temporary,
      ANTHROPIC_BASE_URL: modelURL,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    };
    this.setPath([this.bin, '/usr/bin', '/bin']);
  }

  /** Also for login shells, whose system profile would add the machine's own folders. */
  setPath(folders: readonly string[]): void {
    this.env.PATH = folders.join(':');
    for (const profile of ['.bash_profile', '.zshrc'])
      writeFileSync(join(this.home, profile), `export PATH='${this.env.PATH}'\n`);
  }

  path(relative: string): string {
    return join(this.project, relative);
  }

  write(relative: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(relative)), { recursive: true });
    writeFileSync(this.path(relative), content);
  }

  /** Answers the questions that the CLI's terminal UI asks on its first run. */
  skipOnboarding(): void {
    const projects = { [this.project]: { hasTrustDialogAccepted: true } };
    const answers = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ['dummy'] },
      projects,
    };
    writeFileSync(join(this.home, '.claude.json'), JSON.stringify(answers));
  }

  /** Gives the project an MCP server named "charts". */
  addMCPServer(others: object = {}): void {
    const charts = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] };
    this.write('.mcp.json', JSON.stringify({ mcpServers: { charts, ...others } }));
  }

  /** For lines that the CLI does not send against a scripted model: they are added to its own, after it has taken a prompt. */
  injectLines(...lines: (object | string)[]): void {
    const path = join(this.root, 'injected.txt');
    writeFileSync(
      path,
      lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join(''),
    );
    const inject = `'${process.execPath}' '${join(import.meta.dirname, 'inject-lines.mjs')}' '${path}'`;
    this.replaceClaude(
      `[ "$1" = -p ] || exec '${CLAUDE_PATH}' "$@"\necho 'A warning' >&2\n'${CLAUDE_PATH}' "$@" | ${inject}`,
    );
  }

  /** Puts a shell script in the CLI's place or, given null, nothing. */
  replaceClaude(script: string | null): void {
    rmSync(join(this.bin, 'claude'), { force: true });
    if (script !== null) writeFileSync(join(this.bin, 'claude'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
