import { readFile } from 'node:fs/promises';
import { extname, join, posix } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'parley';
const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  // The highlighter's regular expression engine is WebAssembly.
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built page, and closes every other way in or out of the renderer. */
export function servePage(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const path = posix.normalize(new URL(url).pathname);
    const headers = {
      'content-type': CONTENT_TYPES[extname(path)] ?? 'text/plain',
      'content-security-policy': CONTENT_SECURITY_POLICY,
    };
    return readFile(join(folder, path)).then(
      (body) => new Response(body, { headers }),
      () => new Response(null, { status: 404 }),
    );
  });

  const { defaultSession } = session;
  defaultSession.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'] },
    (_, respond) => respond({ cancel: true }),
  );
  defaultSession.setPermissionRequestHandler((_, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );
  defaultSession.setPermissionCheckHandler((_, permission) => permission === 'clipboard-sanitized-write');
  // Elsewhere than on macOS, the spell checker downloads its dictionaries.
  if (process.platform !== 'darwin') {
    defaultSession.setSpellCheckerLanguages([]);
    defaultSession.setSpellCheckerEnabled(false);
  }

  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => {
      if (event.url !== PAGE_URL) event.preventDefault();
    });
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
