import type { PermissionMode } from '../../model/index.ts';
import type { Quirks } from './quirks.ts';
import { type Select, SessionState } from './wire.ts';

type Category = 'mode' | 'model' | 'thought_level';
type Ask = (method: string, params: object) => Promise<unknown>;

/** A session's mode, model and effort, whether the agent has them as config options or in the older fields. */
export class SessionOptions {
  readonly #selects = new Map<string, Select & { readonly method?: string }>();
  readonly #acceptEdits: Quirks['acceptEdits'];
  #isAcceptingEdits = false;

  constructor({ acceptEdits }: Quirks) {
    this.#acceptEdits = acceptEdits;
  }

  take({ configOptions = [], modes, models }: SessionState): void {
    if (modes)
      this.#selects.set('mode', {
        id: 'modeId',
        method: 'session/set_mode',
        currentValue: modes.currentModeId,
        options: modes.availableModes.map(({ id, name }) => ({ value: id, name })),
      });
    if (models)
      this.#selects.set('model', {
        id: 'modelId',
        method: 'session/set_model',
        currentValue: models.currentModelId,
        options: models.availableModels.map(({ modelId, name }) => ({ value: modelId, name })),
      });
    // A model may have no effort to choose.
    if (configOptions.length > 0) this.#selects.delete('thought_level');
    for (const select of configOptions) this.#selects.set(select.category ?? select.id, select);
  }

  current(category: Category): string {
    const value = this.#selects.get(category)?.currentValue ?? '';
    return category === 'mode' && this.#isAcceptingEdits && value === this.#acceptEdits?.runsAs
      ? this.#acceptEdits.mode
      : value;
  }

  choices(category: Category): PermissionMode[] {
    return this.#selects.get(category)?.options.map(({ value, name }) => ({ id: value, label: name })) ?? [];
  }

  noteCurrent(category: Category, currentValue: string): void {
    const select = this.#selects.get(category);
    if (select) this.#selects.set(category, { ...select, currentValue });
  }

  /** Does nothing if the agent has no such option. */
  async choose(category: Category, value: string, ask: Ask): Promise<void> {
    const standIn =
      category === 'mode' && value === this.#acceptEdits?.mode ? this.#acceptEdits.runsAs : null;
    await this.#set(category, standIn ?? value, ask);
    if (category === 'mode') this.#isAcceptingEdits = standIn !== null;
  }

  async #set(category: Category, value: string, ask: Ask): Promise<void> {
    const select = this.#selects.get(category);
    if (!select || select.currentValue === value) return;
    const answer = await (select.method
      ? ask(select.method, { [select.id]: value })
      : ask('session/set_config_option', { configId: select.id, value }));
    this.noteCurrent(category, value);
    this.take(SessionState.parse(answer));
  }
}
