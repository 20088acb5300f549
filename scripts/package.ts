// `npm run package`: installers for this system, in dist/. With `-- --unpacked`, only the app itself.

import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { type AfterPackContext, build } from 'electron-builder';
import { configuration, NOTICES_PATH } from './package/configuration.ts';
import { thirdPartyNotices } from './package/notices.ts';
import { ELECTRON_PATH } from './run-app.ts';

const DOWNLOAD_FAILURE =
  /ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|ENETUNREACH|download|fetch failed|status code|Response code|no such host/i;

const { unpacked, output } = parseArgs({
  options: { unpacked: { type: 'boolean' }, output: { type: 'string', default: 'dist' } },
}).values;
const config = { ...configuration, directories: { output, buildResources: 'resources' } };
writeFileSync(NOTICES_PATH, thirdPartyNotices());

/** The installed runtime comes with Electron's welcome app. */
const afterPack = ({ appOutDir }: AfterPackContext): void =>
  rmSync(`${appOutDir}/resources/default_app.asar`, { force: true });

if (process.platform === 'darwin') {
  await build({ config, publish: 'never', ...(unpacked && { dir: true }) });
} else {
  // The installed runtime, so that the app itself needs no download.
  const env = { ELECTRON_RUN_AS_NODE: '1' };
  const electronVersion = execFileSync(ELECTRON_PATH, ['-p', 'process.versions.electron'], {
    env,
    encoding: 'utf8',
  }).trim();
  const own = { ...config, electronVersion, electronDist: dirname(ELECTRON_PATH), afterPack };
  const app = `${output}/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`;
  rmSync(app, { recursive: true, force: true });
  // A build changes the lists in its configuration.
  await build({
    config: { ...own, files: [...own.files], extraResources: [...own.extraResources] },
    publish: 'never',
    dir: true,
  });
  try {
    if (!unpacked) await build({ config: own, publish: 'never', prepackaged: app });
  } catch (error) {
    if (!DOWNLOAD_FAILURE.test(String(error))) throw error;
    console.log(
      `The installers' tooling could not be downloaded, so there is only the unpacked app: ${app}/parley`,
    );
  }
}
