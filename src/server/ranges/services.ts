import type { Endpoint } from '../../contract/endpoint.ts';
import type { Reconciler } from '../../engine/reconciler.ts';
import type { HostServices } from '../hosts/services.ts';
import { jobsFor } from '../platform/database/jobs.ts';
import { type Handler as HandlerWith, routesFor } from '../platform/http/routes.ts';
import type { DiskCopier } from './saved-disks/disk-copies.ts';

export interface RangeServices extends HostServices {
  diskCopier: DiskCopier;
  reconciler: Reconciler;
  /** Tells the floors above, since an event's tasks list their files. */
  onDocumentsChanged: (ownerId: string) => void;
}

export type Handler<E extends Endpoint> = HandlerWith<E, RangeServices>;

export const { handle, handleCommand, handleRaw, handleSocket } = routesFor<RangeServices>();
export const { job, schedule } = jobsFor<RangeServices>();
