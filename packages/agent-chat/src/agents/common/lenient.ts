import { z } from 'zod';
import type { JSONValue } from '../../model/index.ts';

/** What came out of `JSON.parse` needs no second walk to prove it JSON. */
export const ParsedJSON = z.custom<JSONValue>();

/** An object whose `type` is none of the known ones, read as `{ type: 'other' }`. */
export function otherThan(...known: string[]) {
  return z
    .object({ type: z.string().refine((type) => !known.includes(type)) })
    .transform(({ type }) => ({ type: 'other' as const, name: type }));
}

/** A field that Parley can do without: if it is absent or has changed shape, the rest of its line still counts. */
export const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** The id by which a repeated line is known. */
export const identified = { uuid: optional(z.string()) };
