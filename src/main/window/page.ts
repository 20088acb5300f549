import { extname, join, posix } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'parley';
const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

const DIAGRAM_URL = `${ORIGIN}/diagram.html`;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  // The highlighter's regular expression engine is WebAssembly.
  "script-src 'self' 'wasm-unsafe-eval'",
  // The terminal writes its colours as styles. A style can fetch nothing but Parley's own fonts.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  'img-src data:',
  `frame-src ${DIAGRAM_URL}`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Mermaid writes styles as it draws. In return its frame has no origin, and can reach nothing but its own scripts. */
const DIAGRAM_POLICY = `sandbox allow-scripts; default-src 'none'; script-src ${ORIGIN}; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true, corsEnabled: true } },
  ]);
}

/** Serves the built page, and closes every other way in or out of the renderer. */
export function servePage(folder: string): void {
  // Not `protocol.handle`, which first loads Node's fetch, and makes the launch a tenth longer.
  protocol.registerFileProtocol(SCHEME, ({ url }, respond) => {
    const path = posix.normalize(new URL(url).pathname);
    const headers = {
      'content-type': CONTENT_TYPES[extname(path)] ?? 'text/plain',
      'content-security-policy': url === DIAGRAM_URL ? DIAGRAM_POLICY : CONTENT_SECURITY_POLICY,
      // The diagram's frame has no origin, so to it even its own scripts are foreign.
      'access-control-allow-origin': '*',
    };
    respond({ path: join(folder, path), headers });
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
      if (event.url !== (event.isMainFrame ? PAGE_URL : DIAGRAM_URL)) event.preventDefault();
    });
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
