const STRING = String.raw`("(?:\\.|[^"\\])*")`;
const COMMENTS = new RegExp(String.raw`${STRING}|//.*|/\*[^]*?\*/`, 'g');
const TRAILING_COMMAS = new RegExp(String.raw`${STRING}|,(?=\s*[\]}])`, 'g');

/** Undefined if the text is not JSON, even without its comments and trailing commas. */
export function parseJSONWithComments(text: string): unknown {
  try {
    return JSON.parse(text.replace(COMMENTS, '$1').replace(TRAILING_COMMAS, '$1'));
  } catch {
    return undefined;
  }
}
