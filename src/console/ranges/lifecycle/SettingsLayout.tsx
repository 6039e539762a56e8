import { Outlet, useMatchRoute, useParams } from '@tanstack/react-router';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';
import { useRange } from './queries.ts';

export function SettingsLayout() {
  const matchRoute = useMatchRoute();
  const params = useParams({ from: '/_app/labs/$vpcId' });
  const { canTemplate } = useRange().abilities;
  return (
    <>
      <RoutedTabs label="Settings" nested>
        <Tab to="/labs/$vpcId/settings/general" params={params}>
          General
        </Tab>
        <Tab to="/labs/$vpcId/settings/subnets" params={params}>
          Subnets
        </Tab>
        <Tab to="/labs/$vpcId/settings/dhcp" params={params}>
          DHCP
        </Tab>
        <Tab
          to="/labs/$vpcId/settings/scripts"
          params={params}
          current={Boolean(matchRoute({ to: '/labs/$vpcId/settings/launchoutput/$scriptId' }))}
        >
          Launch scripts
        </Tab>
        {canTemplate && (
          <Tab to="/labs/$vpcId/settings/template" params={params}>
            Template
          </Tab>
        )}
        <Tab to="/labs/$vpcId/settings/delete" params={params} end>
          Delete range
        </Tab>
      </RoutedTabs>
      <Outlet />
    </>
  );
}
