import { once } from 'node:events';
import { createServer } from 'node:http';
import { codex, installAlone, writeAtHome } from '../support/agents.ts';
import { editCodexConfig } from '../support/codex-default-model.ts';
import { expect, test } from '../support/test.ts';

const IN_AN_HOUR = Math.floor(Date.now() / 1000) + 3600;

const limitHeaders = (name, usedPercent) => ({
  [`x-${name}-primary-used-percent`]: String(usedPercent),
  [`x-${name}-primary-window-minutes`]: '300',
  [`x-${name}-primary-reset-at`]: String(IN_AN_HOUR),
});

function signInWithChatGPT(scratch, serviceURL) {
  const account = { chatgpt_plan_type: 'plus', chatgpt_account_id: 'account', chatgpt_user_id: 'user' };
  const claims = { email: 'user@example.com', exp: IN_AN_HOUR, 'https://api.openai.com/auth': account };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.dummy`;
  const tokens = { id_token: token, access_token: token, refresh_token: 'dummy', account_id: 'account' };
  codex.signOut(scratch);
  writeAtHome(scratch, '.codex/auth.json', JSON.stringify({ tokens, last_refresh: new Date() }));
  editCodexConfig(
    scratch,
    (text) =>
      `chatgpt_base_url = "${serviceURL}"\nfeatures.apps = false\nfeatures.enable_request_compression = false\n${text}`,
  );
}

test('Codex’s main limit is shown, though after a reply it reports only another', async ({
  parley,
  model,
  scratch,
}) => {
  const window = {
    used_percent: 96,
    limit_window_seconds: 18_000,
    reset_after_seconds: 3600,
    reset_at: IN_AN_HOUR,
  };
  const usage = {
    plan_type: 'plus',
    rate_limit: { allowed: true, limit_reached: false, primary_window: window },
  };
  // Codex wants an HTTPS address here, though it sends nothing there for a provider of the user's own.
  const workspace = {
    id: 'account',
    workspace_backend_origin: scratch.modelURL.replace('http:', 'https:'),
    account_routing_override: 'NO_CONSTRAINT',
  };
  const service = createServer((request, response) => {
    if (request.url.includes('/usage')) response.end(JSON.stringify(usage));
    else if (request.url.includes('/accounts/check')) response.end(JSON.stringify({ accounts: [workspace] }));
    else response.writeHead(404).end();
  }).unref();
  await once(service.listen(0, '127.0.0.1'), 'listening');
  installAlone(codex, scratch);
  signInWithChatGPT(scratch, `http://127.0.0.1:${service.address().port}`);
  model.headers = { ...limitHeaders('codex', 96), ...limitHeaders('codex-spark', 0) };
  await parley.open();
  await parley.converse('Hello', 'OK.');
  await expect(parley.status).toContainText('96%');
  await expect(parley.status).toContainText('ChatGPT Plus');
});
