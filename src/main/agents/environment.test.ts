import { expect, test } from 'vitest';
import { agentEnvironment, searchPath } from './environment.ts';

test('Parley’s own variables overlay the login shell’s, and its extra PATH entries come first', () => {
  const env = agentEnvironment(
    { PATH: '/brew:/bin', EDITOR: 'vi', KEY: 'login', LANG: 'de_DE.UTF-8' },
    { PATH: '/bin:/own', KEY: 'own' },
    [],
  );
  expect(env).toEqual({ PATH: '/own:/brew:/bin', EDITOR: 'vi', KEY: 'own', LANG: 'de_DE.UTF-8' });
});

test('what would disturb an agent is left out', () => {
  const own = { ELECTRON_RUN_AS_NODE: '1', npm_config_prefix: '/p', CLAUDECODE: '1', HOME: '/home' };
  expect(agentEnvironment(own, own, ['CLAUDECODE'])).toEqual({
    HOME: '/home',
    PATH: '',
    LANG: expect.stringContaining('UTF-8'),
  });
});

test('an agent is not looked for in relative folders', () => {
  expect(searchPath({ PATH: '.:bin:/bin' })).toEqual(['/bin']);
});

test('the SSH agent of the user’s profile wins over launchd’s, and over no other', () => {
  const socketWith = (own) =>
    agentEnvironment({ SSH_AUTH_SOCK: '/profile' }, { SSH_AUTH_SOCK: own }, []).SSH_AUTH_SOCK;
  expect(['/private/tmp/com.apple.launchd.x/Listeners', '/forwarded'].map(socketWith)).toEqual([
    '/profile',
    '/forwarded',
  ]);
});
