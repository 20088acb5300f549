import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Scratch } from './scratch.ts';

/** Serves one page on loopback, over HTTPS because the CLI fetches nothing else, and makes the CLI trust it. */
export async function serveWebPage(
  scratch: Scratch,
  markdown: string,
): Promise<{ url: string; close(): void }> {
  const [key, cert] = [join(scratch.root, 'key.pem'), join(scratch.root, 'cert.pem')];
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1', '-keyout', key, '-out', cert, ...subject],
    { stdio: 'pipe' },
  );
  scratch.env.NODE_EXTRA_CA_CERTS = cert;
  // Otherwise the CLI first asks its maker's service whether the host is safe.
  mkdirSync(join(scratch.home, '.claude'), { recursive: true });
  writeFileSync(join(scratch.home, '.claude/settings.json'), JSON.stringify({ skipWebFetchPreflight: true }));

  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) => {
    response.writeHead(200, { 'content-type': 'text/markdown', connection: 'close' }).end(markdown);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}/guide`,
    close: () => server.close(),
  };
}
