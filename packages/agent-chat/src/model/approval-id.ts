import { z } from 'zod';

export const ApprovalID = z.string().brand<'ApprovalID'>();
export type ApprovalID = z.infer<typeof ApprovalID>;
