import { expect, test } from 'vitest';
import { agentEnvironment, searchPath } from './environment.ts';

test('Parley’s own variables overlay the login shell’s, and its extra PATH entries come first', () => {
  const env = agentEnvironment(
    { PATH: '/brew:/bin', EDITOR: 'vi', KEY: 'login' },
    { PATH: '/bin:/own', KEY: 'own' },
    [],
  );
  expect(env).toEqual({ PATH: '/own:/brew:/bin', EDITOR: 'vi', KEY: 'own' });
});

test('what would disturb an agent is left out', () => {
  const own = { ELECTRON_RUN_AS_NODE: '1', npm_config_prefix: '/p', CLAUDECODE: '1', HOME: '/home' };
  expect(agentEnvironment(own, own, ['CLAUDECODE'])).toEqual({ HOME: '/home', PATH: '' });
});

test('an agent is not looked for in relative folders', () => {
  expect(searchPath({ PATH: '.:bin:/bin' })).toEqual(['/bin']);
});
