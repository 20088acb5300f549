export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

export function onSchemeChange(listener: () => void): () => void {
  darkScheme.addEventListener('change', listener);
  return () => darkScheme.removeEventListener('change', listener);
}
