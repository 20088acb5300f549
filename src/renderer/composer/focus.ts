export const COMPOSER_ID = 'composer';
export const CONTROL_IDS = { model: 'model-choice', effort: 'effort-choice', mode: 'mode-choice' };

export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();
