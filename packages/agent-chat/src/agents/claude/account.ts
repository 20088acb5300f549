import { z } from 'zod';
import type { AgentConfiguration } from '../../model/index.ts';
import { optional } from '../common/lenient.ts';

const text = optional(z.string());
const Account = z.object({
  subscriptionType: text,
  tokenSource: text,
  apiKeySource: text,
  apiProvider: text,
});
const Initialized = z.object({ account: Account }).catch({ account: {} });

const PROVIDERS = new Map([
  ['bedrock', 'Amazon Bedrock'],
  ['mantle', 'Amazon Bedrock'],
  ['vertex', 'Google Vertex AI'],
  ['foundry', 'Microsoft Foundry'],
  ['anthropicAws', 'Claude on AWS'],
  ['anthropicGoogleCloud', 'Claude on Google Cloud'],
  ['gateway', 'Gateway'],
]);

/** Who pays, by the CLI's answer to `initialize`. */
export function accountOf(response: unknown): Pick<AgentConfiguration, 'account' | 'billing'> {
  const {
    subscriptionType,
    tokenSource = 'none',
    apiKeySource = 'none',
    apiProvider = 'firstParty',
  } = Initialized.parse(response).account;
  if (apiProvider !== 'firstParty')
    return { billing: 'metered', account: PROVIDERS.get(apiProvider) ?? apiProvider };
  if (subscriptionType) return { billing: 'subscription', account: subscriptionType };
  if (apiKeySource !== 'none') return { billing: 'metered', account: 'API key' };
  if (tokenSource === 'claude.ai' || tokenSource.startsWith('CLAUDE_CODE_OAUTH_TOKEN'))
    return { billing: 'subscription', account: 'Claude subscription' };
  return { billing: 'metered', account: tokenSource === 'none' ? 'Not signed in' : 'Auth token' };
}
