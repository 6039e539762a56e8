import { Loader, MultiSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Person } from '../../../contract/people/users/entities.ts';
import { messageOf } from '../../api/failures.ts';

interface Props {
  /** Tells this picker's searches from those of others. */
  scope: string;
  search: (text: string) => Promise<{ users: Person[] }>;
  value: Person[];
  onChange: (people: Person[]) => void;
}

/** Chooses people by asking the server, which may know ten thousand. */
export function PeoplePicker({ scope, search, value, onChange }: Props) {
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed.trim(), 200);
  const { data, error, isFetching } = useQuery({
    queryKey: ['people-search', scope, text],
    queryFn: () => search(text),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const known = new Map([...value, ...(data?.users ?? [])].map((person) => [person.userId, person]));

  return (
    <MultiSelect
      label="Users"
      placeholder="Search by name or email"
      searchable
      hidePickedOptions
      data={[...known.values()].map(({ userId, name, email }) => ({
        value: userId,
        label: `${name} (${email})`,
      }))}
      filter={({ options }) => options}
      searchValue={typed}
      onSearchChange={(next) => setTyped(next.slice(0, 200))}
      nothingFoundMessage={
        text && !isFetching ? `Nobody to add matches “${text}”` : 'Type a name or an email address'
      }
      rightSection={isFetching ? <Loader size={14} /> : undefined}
      error={
        error && messageOf(error, 'An unexpected error occurred when retrieving users, please try again.')
      }
      value={value.map(({ userId }) => userId)}
      onChange={(userIds) => onChange(userIds.flatMap((userId) => known.get(userId) ?? []))}
    />
  );
}
