import { toAssistantError } from '@parley/agent-chat';
import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import { REQUEST_CHANNEL } from '../../preload/channels.ts';
import {
  type Payload,
  type RequestName,
  REQUESTS,
  type Response,
  type Result,
} from '../../preload/contract.ts';

export type Handlers = {
  readonly [Name in RequestName]: (payload: Payload<Name>) => Result<Name> | Promise<Result<Name>>;
};

const Name = z.keyof(z.object(REQUESTS));

/** Answers the window's requests, after checking who sent each and what it holds. One with no handler fails with `refusal`. */
export function serve(
  handlers: Partial<Handlers>,
  refusal: unknown,
  isOwnPage: (event: IpcMainInvokeEvent) => boolean,
): void {
  ipcMain.handle(
    REQUEST_CHANNEL,
    async (event, rawName: unknown, rawPayload: unknown): Promise<Response<unknown>> => {
      try {
        if (!isOwnPage(event)) throw new Error('Only Parley’s own page may make requests.');
        const name = Name.parse(rawName);
        const payload = REQUESTS[name].parse(rawPayload);
        const handler = handlers[name] as ((payload: unknown) => unknown) | undefined;
        if (!handler) throw refusal;
        return { value: await handler(payload) };
      } catch (error) {
        return {
          error:
            error instanceof z.ZodError
              ? { kind: 'refused', message: z.prettifyError(error) }
              : toAssistantError(error),
        };
      }
    },
  );
}
