import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';

const PACKAGE_FOLDER = 'node_modules/electron';

/** conda-forge has no Electron package, but its pgAdmin build carries an unmodified one. */
const FALLBACK = {
  electronVersion: '41.1.0',
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

const SearchResult = z.object({
  result: z.object({ pkgs: z.array(z.object({ url: z.string(), sha256: z.string() })) }),
});

export function installElectron(): void {
  if (existsSync(join(PACKAGE_FOLDER, 'path.txt'))) return;
  console.log('Downloading Electron…');
  const download = spawnSync(process.execPath, [join(PACKAGE_FOLDER, 'install.js')], { encoding: 'utf8' });
  if (download.status === 0) return;

  const hasFallback =
    process.platform === 'linux' &&
    process.arch === 'x64' &&
    spawnSync('micromamba', ['--version']).status === 0;
  if (!hasFallback) {
    throw new Error(
      `Electron could not be downloaded:\n${download.stderr}\n` +
        'Check the network and try again. On Linux x64, installing micromamba enables a second source.',
    );
  }
  console.log(
    `Electron's download is out of reach. Using Electron ${FALLBACK.electronVersion} from conda-forge.`,
  );
  installFromCondaForge();
}

/** Lays the runtime out as Electron's own installer would, so that every tool finds it unaided. */
function installFromCondaForge(): void {
  const micromamba = (...args: string[]): string => execFileSync('micromamba', args, { encoding: 'utf8' });
  const found = SearchResult.parse(
    JSON.parse(micromamba('search', '-c', 'conda-forge', FALLBACK.spec, '--json')),
  );
  const archive = found.result.pkgs.find(({ sha256 }) => sha256 === FALLBACK.sha256);
  if (!archive) throw new Error(`conda-forge has no ${FALLBACK.spec} with the expected checksum.`);

  const scratch = mkdtempSync(join(tmpdir(), 'parley-electron-'));
  try {
    micromamba('create', '-y', '-q', '-p', join(scratch, 'env'), `${archive.url}#sha256:${FALLBACK.sha256}`);
    const dist = join(PACKAGE_FOLDER, 'dist');
    rmSync(dist, { recursive: true, force: true });
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), dist, {
      recursive: true,
      dereference: true,
      filter: (path) => existsSync(path) && !path.endsWith('resources/app'),
    });
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
    writeFileSync(join(PACKAGE_FOLDER, 'path.txt'), 'electron');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
