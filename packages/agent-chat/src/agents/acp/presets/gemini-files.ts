import type { Machine } from '../../agent-definition.ts';

export const SYSTEM_FOLDERS = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli'];

/** The text of each of Gemini CLI's settings files, or null if there is none. */
export type SettingsTexts = Readonly<Record<'defaults' | 'user' | 'project' | 'system', string | null>>;

export async function readSettingsFiles(machine: Machine, home: string): Promise<SettingsTexts> {
  const readFirst = async (paths: readonly string[]): Promise<string | null> =>
    (await Promise.all(paths.map((path) => machine.readText(path)))).find(Boolean) ?? null;
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: system, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults } = machine.env;
  const systemFiles = system ? [system] : SYSTEM_FOLDERS.map((each) => `${each}/settings.json`);
  return {
    user: await machine.readText(`${home}/settings.json`),
    project: await machine.readText(`${machine.folder}/.gemini/settings.json`),
    system: await readFirst(systemFiles),
    defaults: await readFirst(
      defaults ? [defaults] : systemFiles.map((file) => file.replace(/[^/]*$/, 'system-defaults.json')),
    ),
  };
}
