import { useEffect } from 'react';
import { checkIn } from '../../../contract/ranges/lifecycle/settings.ts';
import { call } from '../../api/client.ts';
import { dependsOn, refreshWhere } from '../../api/refresh.ts';
import { reportPresence } from './presence.ts';

/** Puts off a range's auto-off while someone is using one of its pages. */
export function useCheckIn(VpcId: string) {
  useEffect(() => {
    const report = (IdleTime: number) =>
      void call(checkIn, { VpcId, IdleTime }).then(
        () => refreshWhere(dependsOn({ topic: 'range', id: VpcId })),
        // The next one makes up for it, and the shell already says when the server is away.
        () => {},
      );
    return reportPresence(report, window);
  }, [VpcId]);
}
