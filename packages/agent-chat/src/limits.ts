const MEBIBYTE = 1024 * 1024;

/** A longer line from an agent is reported and skipped. */
export const MAX_LINE_BYTES = 64 * MEBIBYTE;

/** JSON from an agent or a transcript that is nested deeper than this is kept as text. */
export const MAX_JSON_DEPTH = 200;

/** Characters of a tool's output that travel with its event. The rest is fetched on demand. */
export const MAX_INLINE_OUTPUT = MEBIBYTE;

export const MAX_ATTACHMENT_BYTES = 20 * MEBIBYTE;

/** All of a prompt's attachments. In base64 they must fit one line of the agent's transcript, or of an export. */
export const MAX_PROMPT_BYTES = 45 * MEBIBYTE;
