export * from './describe-chat.ts';
export * from './fake-terminal.ts';
export * from './replay-claude.ts';
export * from './sample-events.ts';
export * from './test-store.ts';
