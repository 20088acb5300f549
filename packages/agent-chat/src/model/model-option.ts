import { z } from 'zod';

export const ModelOption = z
  .object({
    id: z.string(),
    label: z.string(),
    /** The model that the id stands for today. */
    resolvedModel: z.string().nullable(),
    efforts: z.array(z.string()).readonly(),
  })
  .readonly();
export type ModelOption = z.infer<typeof ModelOption>;
