// What Ctrl-K can find.
import { useDebouncedValue } from '@mantine/hooks';
import type { SpotlightActionData } from '@mantine/spotlight';
import { IconFileText, IconServer, IconSitemap, IconTrophy } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { statusAt } from '../../contract/exercises/events/states.ts';
import { wordsOf } from '../../contract/fields.ts';
import { findSystems } from '../../contract/ranges/systems/endpoints.ts';
import { apiQuery } from '../api/query.ts';
import { useUser } from '../api/user.ts';
import { EventBadge } from '../exercises/events/EventStatus.tsx';
import { eventsQuery, ownEventsQuery } from '../exercises/events/queries.ts';
import { rangesQuery } from '../ranges/lifecycle/queries.ts';
import { RangeStatus } from '../ranges/lifecycle/RangeStatus.tsx';
import { SystemStatus } from '../ranges/systems/SystemStatus.tsx';
import { allPages } from './navigation.ts';

const MOST_OF_A_KIND = 6;

type Target = SpotlightActionData & { keywords?: string };

const asked = (search: string) => ({ search, page: 1, pageSize: MOST_OF_A_KIND });

function useRanges(search: string): Target[] {
  const navigate = useNavigate();
  const { data } = useQuery({ ...rangesQuery(asked(search)), placeholderData: keepPreviousData });
  return (data?.labs ?? []).map((range) => ({
    id: range.VpcId,
    label: range.Name,
    keywords: range.Description,
    leftSection: <IconSitemap size={16} />,
    rightSection: <RangeStatus range={range} />,
    onClick: () => navigate({ to: '/labs/$vpcId', params: { vpcId: range.VpcId } }),
  }));
}

function useSystems(search: string): Target[] {
  const navigate = useNavigate();
  const { data } = useQuery({
    ...apiQuery(findSystems, { search, pageSize: MOST_OF_A_KIND }, { topics: [{ topic: 'range' }] }),
    placeholderData: keepPreviousData,
  });
  return (data?.Systems ?? []).map((system) => ({
    id: system.InstanceId,
    label: system.Name,
    description: [system.RangeName, ...system.Addresses].join(' · '),
    keywords: system.Hostname,
    leftSection: <IconServer size={16} />,
    rightSection: <SystemStatus system={system} />,
    onClick: () =>
      navigate({
        to: '/labs/$vpcId/systems/$instanceId',
        params: { vpcId: system.VpcId, instanceId: system.InstanceId },
      }),
  }));
}

function useEvents(search: string): Target[] {
  const navigate = useNavigate();
  const { abilities, Platform } = useUser();
  const manages = abilities.canViewEvents;
  const all = useQuery({
    ...eventsQuery({ ...asked(search), old: true }),
    placeholderData: keepPreviousData,
    enabled: manages,
  });
  const own = useQuery({
    ...ownEventsQuery(asked(search)),
    placeholderData: keepPreviousData,
    enabled: !manages && Platform === 'own',
  });
  const { data, dataUpdatedAt } = manages ? all : own;
  return (data?.Events ?? []).map((event) => ({
    id: event.EventId,
    label: event.Name,
    keywords: event.Description,
    leftSection: <IconTrophy size={16} />,
    rightSection: dataUpdatedAt > 0 && <EventBadge event={event} status={statusAt(event, dataUpdatedAt)} />,
    onClick: () =>
      navigate({
        to: manages ? '/events/a/$eventId' : '/events/p/$eventId',
        params: { eventId: event.EventId },
      }),
  }));
}

function usePages(): Target[] {
  const navigate = useNavigate();
  return allPages(useUser()).map(({ label, to, href, icon: Glyph }) => ({
    id: label,
    label,
    leftSection: <Glyph size={16} />,
    onClick: () => (href ? window.open(href, '_blank', 'noreferrer') : navigate({ to })),
  }));
}

/** Titles and headings. The Knowledge Base's own search reads the text too. */
function useManual(wanted: boolean): Target[] {
  const navigate = useNavigate();
  const { data = [] } = useQuery({
    queryKey: ['manual'],
    queryFn: async () => (await import('../installation/manual/search.ts')).passages,
    staleTime: 'static',
    enabled: wanted,
  });
  return (wanted ? data : []).map(({ page, section }) => ({
    id: `${page.name} ${section?.line}`,
    label: section?.heading ?? page.title,
    description: section && page.title,
    leftSection: <IconFileText size={16} />,
    onClick: () => navigate({ to: '/manual/$page', params: { page: page.name }, hash: section?.anchor }),
  }));
}

export function useJumpTargets(text: string) {
  const [search] = useDebouncedValue(text.trim(), 120);
  const words = wordsOf(text);
  // The server's are sifted too: while its reply is on the way, Enter must not take an earlier one.
  const matching = (targets: Target[], most = MOST_OF_A_KIND) =>
    targets
      .filter(({ label, description, keywords }) => {
        const known = [label, description, keywords].join(' ').toLowerCase();
        return words.every((word) => known.includes(word));
      })
      .slice(0, most);

  return [
    { group: 'Ranges', actions: matching(useRanges(search)) },
    { group: 'Systems', actions: matching(useSystems(search)) },
    { group: 'Events', actions: matching(useEvents(search)) },
    { group: 'Pages', actions: matching(usePages(), Infinity) },
    { group: 'Knowledge Base', actions: matching(useManual(words.length > 0)) },
  ].filter(({ actions }) => actions.length > 0);
}
