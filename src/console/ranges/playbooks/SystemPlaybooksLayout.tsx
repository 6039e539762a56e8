import { Outlet, useParams } from '@tanstack/react-router';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

export function SystemPlaybooksLayout() {
  const params = useParams({ from: '/_app/labs/$vpcId/systems/$instanceId' });
  return (
    <>
      <RoutedTabs label="Playbooks" nested>
        <Tab to="/labs/$vpcId/systems/$instanceId/playbooks/catalog" params={params}>
          Catalog
        </Tab>
        <Tab to="/labs/$vpcId/systems/$instanceId/playbooks/history" params={params}>
          History
        </Tab>
      </RoutedTabs>
      <Outlet />
    </>
  );
}
