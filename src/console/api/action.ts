import { useMutation } from '@tanstack/react-query';
import type { Endpoint, InputOf, OutputOf } from '../../contract/endpoint.ts';
import { toast } from '../ui/toast.ts';
import { call, queryClient } from './client.ts';
import { reportFailure } from './failures.ts';

export interface ActionOptions<E extends Endpoint> {
  /** The toast for a failure that came without a message. */
  failure: string;
  /** A toast that names the thing: "Starting web". */
  success?: string | ((reply: OutputOf<E>, input: InputOf<E>) => string);
  onSuccess?: (reply: OutputOf<E>, input: InputOf<E>) => unknown;
  /** Return true if the error has been shown or needs no showing. */
  onError?: (error: Error) => boolean;
  /** Leaves fields out of the request. The callbacks still get the whole input. */
  narrow?: (input: InputOf<E>) => InputOf<E>;
}

/** A call that changes something. It stays pending until what is on screen has been read again. */
export function useAction<E extends Endpoint>(endpoint: E, options: ActionOptions<E>) {
  const { failure, success, onSuccess, onError, narrow } = options;
  return useMutation({
    mutationFn: (input: InputOf<E>) => call(endpoint, narrow?.(input) ?? input),
    async onSuccess(reply, input) {
      if (success) toast.success(typeof success === 'string' ? success : success(reply, input));
      // Only the few queries on screen are fetched, so no action has to list what it affects.
      await Promise.all([queryClient.invalidateQueries(), onSuccess?.(reply, input)]);
    },
    onError(error) {
      if (!onError?.(error)) reportFailure(error, failure);
    },
  });
}
