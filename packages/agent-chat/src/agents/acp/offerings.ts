import type { ModelOption, PermissionMode } from '../../model/index.ts';
import type { AgentProfile } from '../agent-definition.ts';
import type { Findings } from './findings.ts';
import type { SessionOptions } from './session-options.ts';

const SKIPS_APPROVALS = /yolo|bypass|danger|full.?access/i;

/** `ownDefault` is the mode that the agent started in. */
export function offeredModes(
  { permissionModes }: AgentProfile,
  options: SessionOptions,
  { refusedModes = [], ownModes = [] }: Findings,
  ownDefault: string,
): PermissionMode[] {
  const choices = options.choices('mode');
  if (permissionModes.length === 0) return choices.filter(({ id }) => !SKIPS_APPROVALS.test(id));
  const known = permissionModes.filter(
    ({ id }) => !refusedModes.includes(id) && choices.some((choice) => choice.id === id),
  );
  const own = choices.filter(({ id }) => id === ownDefault && ownModes.includes(id));
  return [...known, ...own.map(({ id, label }) => ({ id, label: `Ask first, as ${label}` }))];
}

/** With no model in force, the first asks for a choice. */
export function offeredModels(options: SessionOptions, needsChoice: boolean): ModelOption[] {
  const model = needsChoice ? '' : options.current('model');
  const efforts = options.choices('thought_level').flatMap(({ id }) => (id === 'default' ? [] : id));
  const choices = [
    ...(needsChoice ? [{ id: '', label: 'Choose a model' }] : []),
    ...options.choices('model'),
  ];
  return choices.map((choice) => ({
    ...choice,
    resolvedModel: choice.id,
    efforts: choice.id === model ? efforts : [],
  }));
}
