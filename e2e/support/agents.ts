import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Scratch } from './scratch.ts';
import { callTool, type Reply, run, type Step } from './steps.ts';

/** How a test installs a real agent, and what its model would say to make it act. */
export interface TestedAgent {
  readonly kind: string;
  readonly name: string;
  install(scratch: Scratch): void;
  signOut(scratch: Scratch): void;
  run(command: string): Step;
  /** The replies that replace a whole line of a file. */
  edit(path: string, line: string, newLine: string): Reply[];
}

const MODULES = join(import.meta.dirname, '../agents/node_modules');
const PLATFORM = `${process.platform}-${process.arch}`;
const CODEX_TARGET = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-${process.platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl'}`;
export const CODEX_PATH = join(MODULES, `@openai/codex-${PLATFORM}/vendor/${CODEX_TARGET}/bin/codex`);
export const OPENCODE_PATH = join(MODULES, `opencode-${PLATFORM}/bin/opencode`);

export function writeAtHome({ home }: Scratch, path: string, text: string): void {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text);
}

export const claude: TestedAgent = {
  kind: 'claude',
  name: 'Claude Code',
  install() {},
  signOut: ({ env }) => {
    delete env.ANTHROPIC_API_KEY;
  },
  run: (command) => run(command),
  edit: (file_path, old_string, new_string) => [
    [callTool('Read', { file_path })],
    [callTool('Edit', { file_path, old_string, new_string })],
  ],
};

const codexConfig = (scratch: Scratch, auth: string): string => `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
# Its sandbox would leave an empty .git in /tmp, which makes a project of all that is under it.
sandbox_workspace_write.exclude_slash_tmp = true
[projects."${scratch.project}"]
trust_level = "trusted"
[model_providers.scripted]
name = "scripted"
base_url = "${scratch.modelURL}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
${auth}
`;

export const codex: TestedAgent = {
  kind: 'codex',
  name: 'Codex',
  install(scratch) {
    symlinkSync(CODEX_PATH, join(scratch.bin, 'codex'));
    scratch.env.SCRIPTED_API_KEY = 'dummy';
    writeAtHome(scratch, '.codex/config.toml', codexConfig(scratch, 'env_key = "SCRIPTED_API_KEY"'));
  },
  signOut: (scratch) =>
    writeAtHome(scratch, '.codex/config.toml', codexConfig(scratch, 'requires_openai_auth = true')),
  run: (cmd) => callTool('exec_command', { cmd }),
  edit: (path, line, newLine) => [[applyPatch(`*** Update File: ${path}\n@@\n-${line}\n+${newLine}`)]],
};

export const applyPatch = (patch: string): Step =>
  codex.run(`apply_patch <<'EOF'\n*** Begin Patch\n${patch}\n*** End Patch\nEOF`);

export const gemini: TestedAgent = {
  kind: 'gemini',
  name: 'Gemini CLI',
  install(scratch) {
    const manifest = join(MODULES, '@google/gemini-cli/package.json');
    const script = join(dirname(manifest), createRequire(import.meta.url)(manifest).bin.gemini);
    const node = process.env.npm_node_execpath ?? process.execPath;
    writeFileSync(join(scratch.bin, 'gemini'), `#!/bin/sh\nexec '${node}' '${script}' "$@"\n`, {
      mode: 0o755,
    });
    Object.assign(scratch.env, {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: scratch.modelURL,
      GEMINI_MODEL: 'gemini-2.5-pro',
    });
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    writeAtHome(scratch, '.gemini/settings.json', JSON.stringify(settings));
  },
  signOut: ({ env }) => {
    delete env.GEMINI_API_KEY;
  },
  run: (command) => callTool('run_shell_command', { command }),
  edit: (file_path, old_string, new_string) => [
    [callTool('replace', { file_path, old_string, new_string, instruction: 'Change it' })],
  ],
};

export const openCode: TestedAgent = {
  kind: 'opencode',
  name: 'OpenCode',
  install(scratch) {
    symlinkSync(OPENCODE_PATH, join(scratch.bin, 'opencode'));
    for (const name of ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'])
      scratch.env[`OPENCODE_DISABLE_${name}`] = '1';
    const model = {
      reasoning: true,
      tool_call: true,
      limit: { context: 2_000_000, output: 8000 },
      cost: { input: 30, output: 150 },
      modalities: { input: ['text', 'image'], output: ['text'] },
    };
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${scratch.modelURL}/v1`, apiKey: 'dummy' },
      models: { one: model, two: model },
    };
    const config = {
      model: 'scripted/one',
      enabled_providers: ['scripted'],
      share: 'disabled',
      provider: { scripted },
    };
    // Nothing here makes it ask: that is Parley's to do.
    Object.assign(scratch.env, {
      OPENCODE_PURE: '1',
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      npm_config_offline: 'true',
    });
  },
  signOut(scratch) {
    // It then picks its own hosted service, which is pointed at the scripted model so that nothing can leave the machine.
    scratch.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({
      share: 'disabled',
      provider: { opencode: { options: { baseURL: `${scratch.modelURL}/v1` } } },
    });
  },
  run: (command) => callTool('bash', { command, description: 'Run a command' }),
  edit: (filePath, oldString, newString) => [
    [callTool('read', { filePath })],
    [callTool('edit', { filePath, oldString, newString })],
  ],
};

export const OTHER_AGENTS = [codex, gemini, openCode];

/** The others are installed only by `npm run test:agents`. */
export const TESTED_AGENTS = process.env.PARLEY_AGENTS === 'all' ? [claude, ...OTHER_AGENTS] : [claude];

/** Makes it the only agent that is installed, and so the one that a new chat gets. */
export function installAlone(agent: TestedAgent, scratch: Scratch): void {
  if (agent.kind !== claude.kind) scratch.replaceClaude(null);
  agent.install(scratch);
}
