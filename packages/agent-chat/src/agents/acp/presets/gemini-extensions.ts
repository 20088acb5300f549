import { z } from 'zod';
import type { Machine } from '../../agent-definition.ts';
import { parseJSONWithComments } from './json-with-comments.ts';

const Link = z.object({ type: z.literal('link'), source: z.string() });
const Enablement = z.record(z.string(), z.object({ overrides: z.array(z.string()) })).catch({});

/** The last rule that covers the folder wins. `!` turns the extension off, and `*` takes in subfolders. */
function isEnabled(rules: readonly string[], folder: string): boolean {
  const last = rules.findLast((rule) => {
    const path = rule.replaceAll(/^!|\*$/g, '');
    return rule.endsWith('*') ? `${folder}/`.startsWith(path) : `${folder}/` === path;
  });
  return !last?.startsWith('!');
}

/** The folders of the extensions that Gemini CLI loads for the project. */
export async function extensionFolders(machine: Machine, home: string): Promise<string[]> {
  const root = `${home}/extensions`;
  const read = async (path: string): Promise<unknown> =>
    parseJSONWithComments((await machine.readText(`${root}/${path}`)) ?? '{}');
  const enablement = Enablement.parse(await read('extension-enablement.json'));
  const names = await machine.list(root);
  return Promise.all(
    names
      .filter((name) => isEnabled(enablement[name]?.overrides ?? [], machine.folder))
      .map(async (name) => {
        const link = Link.safeParse(await read(`${name}/.gemini-extension-install.json`));
        return link.data?.source ?? `${root}/${name}`;
      }),
  );
}
