import { Outlet, useParams } from '@tanstack/react-router';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

export function SnapshotsLayout() {
  const params = useParams({ from: '/_app/labs/$vpcId' });
  return (
    <>
      <RoutedTabs label="Snapshots" nested>
        <Tab to="/labs/$vpcId/snapshots/full" params={params}>
          Full range
        </Tab>
        <Tab
          to="/labs/$vpcId/snapshots/system/{-$instanceId}"
          params={{ vpcId: params.vpcId, instanceId: undefined }}
        >
          Systems
        </Tab>
      </RoutedTabs>
      <Outlet />
    </>
  );
}
