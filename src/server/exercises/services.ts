import type { Endpoint } from '../../contract/endpoint.ts';
import { jobsFor } from '../platform/database/jobs.ts';
import { type Handler as HandlerWith, routesFor } from '../platform/http/routes.ts';
import type { RangeServices } from '../ranges/services.ts';
import type { Contests } from './scoring/contests.ts';

export interface ExerciseServices extends RangeServices {
  contests: Contests;
}

export type Handler<E extends Endpoint> = HandlerWith<E, ExerciseServices>;

export const { handle, handleRaw, handleStream } = routesFor<ExerciseServices>();
export const { job, schedule } = jobsFor<ExerciseServices>();
