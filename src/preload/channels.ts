export const REQUEST_CHANNEL = 'parley:request';
export const PUSH_CHANNEL = 'parley:push';
