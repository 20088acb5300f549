import { z } from 'zod';

/** Opaque tool input. */
export const JSONValue = z.json();
export type JSONValue = z.infer<typeof JSONValue>;
