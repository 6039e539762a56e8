import { SimpleGrid, Stack } from '@mantine/core';
import { IconPlus, IconSitemap } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { INTRO_RANGE_NAME } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { RangeSummary } from '../../../contract/ranges/lifecycle/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useUser } from '../../api/user.ts';
import { HostingDown } from '../../hosts/hosting/HostingDown.tsx';
import { HostProblems } from '../../hosts/hosting/HostProblems.tsx';
import { ImageBuilds } from '../../hosts/hosting/ImageBuilds.tsx';
import { rangesQuery } from '../../ranges/lifecycle/queries.ts';
import { RangeTile } from '../../ranges/lifecycle/RangeTile.tsx';
import { Availability } from '../../ranges/settings/Availability.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { type List, useList } from '../../ui/list.ts';
import { NoMatch } from '../../ui/NoMatch.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { WelcomeCard } from './WelcomeCard.tsx';

function NoRanges() {
  const { canLaunchRanges } = useUser().abilities;
  const create = (
    <ButtonLink to="/launch" variant="default">
      Create a range
    </ButtonLink>
  );
  return (
    <EmptyState
      icon={IconSitemap}
      title="You don't currently have any ranges"
      action={canLaunchRanges && create}
    >
      {canLaunchRanges
        ? 'A range is an isolated network of real machines.'
        : 'Contact your Cyber Ranges Manager to get access!'}
    </EmptyState>
  );
}

function Tiles({ ranges, list }: { ranges: RangeSummary[]; list: List }) {
  if (ranges.length === 0)
    return <Panel flush>{list.params.search ? <NoMatch list={list} /> : <NoRanges />}</Panel>;
  return (
    <SimpleGrid minColWidth="min(20rem, 100%)" autoFlow="auto-fill">
      {ranges.map((range) => (
        <RangeTile key={range.VpcId} range={range} />
      ))}
    </SimpleGrid>
  );
}

export function RangesPage() {
  const { canLaunchRanges } = useUser().abilities;
  const list = useList();
  const query = useQuery({ ...rangesQuery(list.params), placeholderData: keepPreviousData });
  const isNewcomer = !list.params.search && query.data?.labs.every(({ Name }) => Name !== INTRO_RANGE_NAME);

  const actions = (
    <>
      <SearchBox list={list} label="Search ranges" />
      {canLaunchRanges && (
        <ButtonLink to="/launch" leftSection={<IconPlus size={15} />}>
          Create new range
        </ButtonLink>
      )}
    </>
  );
  return (
    <>
      <PageHeader
        title="Ranges"
        badge={query.data && <Availability resources={query.data.customerResources} />}
        actions={actions}
      />
      <Stack>
        {query.data?.AWS === false && <HostingDown />}
        <HostProblems hosts={query.data?.labs.map(({ Host }) => Host) ?? []} />
        {canLaunchRanges && isNewcomer && <WelcomeCard />}
        {canLaunchRanges && <ImageBuilds />}
        <Loaded query={query} failure="Failed to load ranges">
          {({ labs, pagination }) => (
            <div>
              <Tiles ranges={labs} list={list} />
              <Pager list={list} total={pagination.total} />
            </div>
          )}
        </Loaded>
      </Stack>
    </>
  );
}
