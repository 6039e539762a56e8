import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useUser } from '../../api/user.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { hostingQuery } from './queries.ts';

const toHosting = (
  <ButtonLink to="/aws" size="xs" variant="default">
    Hosting
  </ButtonLink>
);

interface Props {
  /** Those of the ranges on the page. Without them, it tells of every region of a manager's account. */
  hosts?: string[];
  mb?: 'md';
}

/** Says which AWS regions cannot be used now, and why. */
export function HostProblems({ hosts, mb }: Props) {
  const { AWS, abilities } = useUser();
  const { data } = useQuery({ ...hostingQuery, enabled: hosts ? hosts.length > 0 : AWS !== undefined });
  const down =
    data?.Hosts.filter(({ Id, Kind, Ready }) => Kind === 'aws' && !Ready && (hosts?.includes(Id) ?? true)) ??
    [];
  if (down.length === 0) return null;
  return (
    <Stack gap="xs" mb={mb}>
      {down.map(({ Id, Name, Problem }) => (
        <Notice
          key={Id}
          tone="warning"
          title={`${Name} cannot be used now`}
          action={abilities.canConnectAws && toHosting}
        >
          <div>{Problem ?? 'A manager can see why.'}</div>
          Changes to its ranges wait, and their states may be out of date.
        </Notice>
      ))}
    </Stack>
  );
}
