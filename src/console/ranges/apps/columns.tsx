import { Group, Text } from '@mantine/core';
import type { App } from '../../../contract/ranges/apps/entities.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import type { Column } from '../../ui/DataTable.tsx';
import { TextLink } from '../../ui/links.tsx';
import { AttackerBadge } from '../systems/AttackerBadge.tsx';
import { AppActions } from './AppActions.tsx';

export const appColumns = (range: Range): Column<App>[] => [
  {
    header: 'Name',
    cell: ({ Id, Name, Description, Attacker }) => (
      <>
        <Group gap={6}>
          <TextLink
            to="/labs/$vpcId/apps/$appId"
            params={{ vpcId: range.VpcId, appId: Id }}
            c="inherit"
            fw={550}
          >
            {Name}
          </TextLink>
          {Attacker && range.abilities.canView && <AttackerBadge />}
        </Group>
        <Text size="xs" c="dimmed" lineClamp={1}>
          {Description}
        </Text>
      </>
    ),
  },
  {
    header: 'Address in the range',
    cell: ({ Url, Unavailable }) => (
      <>
        <Copyable>{Url}</Copyable>
        <Text size="xs" c="dimmed">
          {Unavailable}
        </Text>
      </>
    ),
  },
  { header: 'Actions', kind: 'actions', cell: (app) => <AppActions range={range} app={app} /> },
];
