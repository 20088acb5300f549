import { installElectron } from './set-up/electron-runtime.ts';
import { installSystemPackages } from './set-up/system-packages.ts';

try {
  installSystemPackages();
  installElectron();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
