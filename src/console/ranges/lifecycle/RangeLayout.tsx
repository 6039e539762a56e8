import { Box } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import { Navigate, Outlet, useMatchRoute, useParams } from '@tanstack/react-router';
import { HostProblems } from '../../hosts/hosting/HostProblems.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';
import { useCheckIn } from '../settings/check-in.ts';
import { isRangeGone, rangeQuery } from './queries.ts';
import { RangesCrumb } from './RangesCrumb.tsx';
import { RangeStatus } from './RangeStatus.tsx';
import { RetryButton } from './RetryButton.tsx';
import { typeLabelOf } from './wording.ts';

export function RangeLayout() {
  const matchRoute = useMatchRoute();
  const params = useParams({ from: '/_app/labs/$vpcId' });
  const { data: range, error } = useSuspenseQuery(rangeQuery(params.vpcId));
  useCheckIn(params.vpcId);
  if (isRangeGone(error)) return <Navigate to="/labs" replace />;
  const { canView, canEdit } = range.abilities;

  return (
    <>
      <PageHeader
        parents={<RangesCrumb />}
        title={range.EventName ?? range.Name}
        badge={<RangeStatus range={range} />}
        description={range.TeamName ? `${typeLabelOf(range)} of ${range.TeamName}` : range.Description}
      />
      <RoutedTabs label="Range">
        {range.Systems.length > 0 && (
          <Tab
            to="/labs/$vpcId/systems"
            params={params}
            current={Boolean(matchRoute({ to: '/labs/$vpcId/addsystem' }))}
          >
            Systems
          </Tab>
        )}
        {(canEdit || range.LabApps.length > 0) && (
          <Tab to="/labs/$vpcId/apps" params={params}>
            Applications
          </Tab>
        )}
        {canView && range.Systems.length > 0 && (
          <Tab to="/labs/$vpcId/snapshots" params={params}>
            Snapshots
          </Tab>
        )}
        {range.Systems.length > 0 && (
          <Tab to="/labs/$vpcId/vpn" params={params}>
            VPN
          </Tab>
        )}
        {canView && (
          <Tab to="/labs/$vpcId/network" params={params}>
            Network
          </Tab>
        )}
        <Tab to="/labs/$vpcId/docs/$" params={{ ...params, _splat: '' }}>
          Documents
        </Tab>
        {canView && (
          <Tab to="/labs/$vpcId/activity" params={params}>
            Activity
          </Tab>
        )}
        {range.Scoring && (
          <Tab to="/labs/$vpcId/scoring" params={params}>
            Scoring
          </Tab>
        )}
        {range.abilities.canViewPermissions && (
          <Tab to="/labs/$vpcId/permissions" params={params}>
            Permissions
          </Tab>
        )}
        {canEdit && (
          <Tab to="/labs/$vpcId/settings" params={params}>
            Settings
          </Tab>
        )}
      </RoutedTabs>
      <HostProblems hosts={[range.Host]} mb="md" />
      {range.Failure && (
        <Box mb="md">
          <Notice
            tone="critical"
            title={
              range.State === 'Deleting' ? 'The range could not be deleted' : "The range's network failed"
            }
            action={<RetryButton range={range} />}
          >
            {range.Failure}
          </Notice>
        </Box>
      )}
      <Outlet key={range.VpcId} />
    </>
  );
}
