import { expose } from 'comlink';
import {
  createCssVariablesTheme,
  createHighlighterCore,
  type GrammarState,
  type ThemedToken,
} from 'shiki/core';
import { createOnigurumaEngine } from 'shiki/engine/oniguruma';
import { type BundledLanguage, bundledLanguages } from 'shiki/langs';
import { type Highlighter, type Runs, SYNTAX_ROLES } from './syntax.ts';

/** Minified code can take seconds a line, and gains little from colour. */
const MAX_LINE_LENGTH = 1000;

// This theme names roles, not colours, so one pass serves both light and dark.
const theme = createCssVariablesTheme({ name: 'roles' });
const shiki = createHighlighterCore({ themes: [theme], engine: createOnigurumaEngine(import('shiki/wasm')) });
const languages = new Map<string, Promise<void>>();
const states = new Map<number, GrammarState | undefined>();

function toRuns(tokens: readonly ThemedToken[]): Runs {
  const runs: number[] = [];
  for (const { content, color = '' } of tokens) {
    const role = Math.max(
      0,
      SYNTAX_ROLES.findIndex((name) => color.includes(`token-${name}`)),
    );
    // Fewer runs are fewer elements, and a space has no colour.
    if (runs.length > 0 && (runs.at(-1) === role || content.trim() === ''))
      runs[runs.length - 2] = (runs.at(-2) ?? 0) + content.length;
    else runs.push(content.length, role);
  }
  return runs;
}

expose({
  async highlight(documentID, language, lines, partial) {
    if (!Object.hasOwn(bundledLanguages, language)) return [];
    const highlighter = await shiki;
    if (!languages.has(language))
      languages.set(language, highlighter.loadLanguage(bundledLanguages[language as BundledLanguage]));
    await languages.get(language);

    const tokenize = (text: string): ThemedToken[][] =>
      highlighter.codeToTokensBase(text, {
        lang: language,
        theme: 'roles',
        grammarState: states.get(documentID),
        tokenizeMaxLineLength: MAX_LINE_LENGTH,
        // The first line also pays for compiling the grammar, which the default limit can cut short.
        tokenizeTimeLimit: 5000,
      });
    const tokens = lines.length > 0 ? tokenize(lines.join('\n')) : [];
    if (lines.length > 0) states.set(documentID, highlighter.getLastGrammarState(tokens));
    return [...tokens, ...(partial === null ? [] : tokenize(partial))].map(toRuns);
  },
  forget: (documentID) => void states.delete(documentID),
} satisfies Highlighter);
