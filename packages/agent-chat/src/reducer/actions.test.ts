import { expect, test } from 'vitest';
import {
  describeChat,
  emptyChat,
  SAMPLE_REQUEST,
  sample,
  sampleTurns,
  stateAfter,
  TestStore,
} from '../testing/index.ts';
import { EMPTY_HEAD } from './head.ts';

const text = (value) => ({ type: 'text', text: value });
const storeAfter = (...events) => new TestStore(stateAfter(events));

test('the test store fails on an effect that the test did not name', () => {
  expect(() => storeAfter().send({ type: 'onAppear' })).toThrow(/createSession/);
});

test('onAppear creates the session once, and _startSession runs it', () => {
  const store = storeAfter();
  store.send({ type: 'onAppear' }, { type: 'createSession', sessionID: 'chat', agentKind: 'agent' });
  store.send(
    { type: '_startSession', session: { id: 'chat' } },
    { type: 'runSession', session: { id: 'chat' } },
  );
  expect(store.send({ type: 'onAppear' }).hasAppeared).toBe(true);
});

test('sendMessage sends attachments and the untrimmed draft, clears both and follows the end', () => {
  const store = storeAfter();
  store.send({ type: 'inputChanged', text: ' Hi\n' });
  store.send({ type: 'attachmentsChanged', attachments: [text('log')] });
  expect(store.send({ type: 'scrollReachedBottom', isAtBottom: false }).scrollAnchorAtBottom).toBe(false);
  store.send({ type: 'sendMessage' }, { type: 'send', input: [text('log'), text(' Hi\n')] });
  expect(store.state).toMatchObject({ inputDraft: '', attachments: [], scrollAnchorAtBottom: true });
});

test('steering takes the draft, and a ready-made prompt or stopping a task leaves it', () => {
  const store = storeAfter();
  store.send({ type: 'inputChanged', text: 'Left!' });
  store.send({ type: 'sendPrompt', input: [text('/compact')] }, { type: 'send', input: [text('/compact')] });
  store.send({ type: 'stopTask', id: 'task' }, { type: 'stopTask', id: 'task' });
  expect(store.send({ type: 'steerWithDraft' }, { type: 'steer', input: [text('Left!')] }).inputDraft).toBe(
    '',
  );
});

test('a blank draft is not sent', () => {
  const store = storeAfter();
  store.send({ type: 'inputChanged', text: ' \n' });
  expect(store.send({ type: 'sendMessage' }).inputDraft).toBe(' \n');
});

test('a prompt that could not be sent returns to the draft, ahead of newer typing', () => {
  const store = storeAfter();
  const error = { kind: 'notInstalled', message: 'Not found' };
  store.send({ type: 'inputChanged', text: 'newer' });
  store.send({ type: '_commandFailed', error, unsent: [text('paste'), text('typed')] });
  expect(store.state).toMatchObject({
    inputDraft: 'typed\nnewer',
    attachments: [text('paste')],
    commandError: error,
  });
  expect(store.send({ type: 'dismissCommandError' }).commandError).toBeNull();
});

test('text too long to edit returns as an attachment', () => {
  const input = [text('x'.repeat(20_000))];
  expect(storeAfter().send({ type: 'returnToDraft', input })).toMatchObject({
    inputDraft: '',
    attachments: input,
  });
});

test('resendLastPrompt leaves the draft alone', () => {
  const store = storeAfter(...sampleTurns(1));
  store.send({ type: 'inputChanged', text: 'draft' });
  expect(store.send({ type: 'resendLastPrompt' }, { type: 'send', input: [text('Hello')] }).inputDraft).toBe(
    'draft',
  );
});

test('interruptTurn interrupts a turn or a background task, and otherwise does nothing', () => {
  const action = { type: 'interruptTurn' };
  storeAfter(sample('turnStarted')).send(action, { type: 'interrupt' });
  storeAfter(sample('backgroundTasks')).send(action, { type: 'interrupt' });
  expect(storeAfter().send(action)).toEqual(emptyChat());
});

test('approvalDecision answers, and dismissApproval denies', () => {
  const store = storeAfter(sample('approvalRequested'));
  const answer = { request: SAMPLE_REQUEST, decision: { type: 'allow' } };
  store.send({ type: 'approvalDecision', ...answer }, { type: 'approve', ...answer });
  store.send(
    { type: 'dismissApproval' },
    { type: 'approve', request: SAMPLE_REQUEST, decision: { type: 'deny', reason: '' } },
  );
  expect(store.state.pendingApproval).toEqual(SAMPLE_REQUEST);
});

test('the mode changes when the agent confirms it, not when it is chosen', () => {
  expect(
    storeAfter().send(
      { type: 'optionsChosen', options: { permissionMode: 'plan' } },
      { type: 'configure', options: { permissionMode: 'plan' } },
    ).configuration,
  ).toEqual({});
});

test('the inspector opens and closes', () => {
  const store = storeAfter();
  expect(store.send({ type: 'openStreamInspector' }).isStreamInspectorOpen).toBe(true);
  expect(store.send({ type: 'closeStreamInspector' }).isStreamInspectorOpen).toBe(false);
});

test('_sessionStatusChanged sets the status', () => {
  expect(
    storeAfter().send({ type: '_sessionStatusChanged', status: { type: 'terminated' } }).status.type,
  ).toBe('terminated');
});

test('attaching in the middle and paging both ways equals a full replay, and keeps the draft', () => {
  const pages = ['a', 'b', 'c'].map((name) => sampleTurns(40, name));
  const store = storeAfter();
  store.send({ type: 'inputChanged', text: 'draft' });
  store.send({
    type: '_attached',
    head: EMPTY_HEAD,
    events: pages[1],
    hasEarlierTurns: true,
    hasLaterTurns: true,
  });
  // These come live while their place is not loaded, and again with their page.
  for (const event of pages[2]) store.send({ type: '_streamEvent', event });
  store.send({ type: '_turnsLoaded', side: 'earlier', events: pages[0], hasMore: false });
  store.send({ type: '_turnsLoaded', side: 'later', events: pages[2], hasMore: false });

  const full = stateAfter(pages.flat());
  expect(describeChat(store.state)).toEqual(describeChat(full));
  expect([...store.state.transcript]).toEqual([...full.transcript]);
  expect(store.state).toMatchObject({ inputDraft: 'draft', hasEarlierTurns: false });
});
