import type { Configuration } from 'electron-builder';

export const NOTICES_PATH = 'out/THIRD-PARTY-NOTICES.txt';

const hasCertificate = Boolean(process.env.CSC_LINK || process.env.CSC_NAME);
// Code with no team's signature can load its own libraries only if their check is off.
const entitlements = `resources/entitlements${hasCertificate ? '' : '.ad-hoc'}.plist`;

export const configuration = {
  appId: 'app.parley.desktop',
  artifactName: 'parley-${version}-${os}-${arch}.${ext}',
  files: [
    'out/{main,preload,renderer}/**',
    '!node_modules/node-addon-api',
    '!node_modules/node-pty/{binding.gyp,scripts,src,third_party,typings}',
    '!node_modules/node-pty/lib/**/*.{map,test.js}',
    `!node_modules/node-pty/prebuilds/!(${process.platform}-\${arch})`,
  ],
  extraResources: [{ from: NOTICES_PATH, to: 'THIRD-PARTY-NOTICES.txt' }, 'LICENSE'],
  // A program cannot be run from inside an archive, and node-pty runs its spawn-helper.
  asarUnpack: ['node_modules/node-pty/**'],
  npmRebuild: false,
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    // There are no cookies, and their key would cost a keychain prompt.
    enableCookieEncryption: false,
    // Fuses break the signature, and electron-builder signs nothing on a pull request.
    resetAdHocDarwinSignature: true,
  },
  mac: {
    target: ['dmg' as const, 'zip' as const].map((target) => ({
      target,
      arch: ['arm64' as const, 'x64' as const],
    })),
    category: 'public.app-category.developer-tools',
    hardenedRuntime: true,
    forceCodeSigning: hasCertificate,
    entitlements,
    entitlementsInherit: entitlements,
    // With a certificate, electron-builder also notarises when it finds Apple's credentials.
    ...(!hasCertificate && { identity: '-', notarize: false }),
    extendInfo: {
      // Lets a folder or a transcript be dropped on the dock icon, without taking either over.
      CFBundleDocumentTypes: [
        {
          CFBundleTypeName: 'Folder',
          CFBundleTypeRole: 'Viewer',
          LSHandlerRank: 'Alternate',
          LSItemContentTypes: ['public.folder'],
        },
        {
          CFBundleTypeName: 'Transcript',
          CFBundleTypeRole: 'Viewer',
          LSHandlerRank: 'Alternate',
          CFBundleTypeExtensions: ['jsonl'],
        },
      ],
      // macOS holds Parley responsible for what its agents' commands do.
      NSAppleEventsUsageDescription: 'A command that you or an agent ran wants to control another app.',
      NSLocalNetworkUsageDescription: 'A command that you or an agent ran wants to reach your local network.',
    },
  },
  linux: { target: ['AppImage'], executableName: 'parley', category: 'Development' },
} satisfies Configuration;
