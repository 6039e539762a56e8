import { Badge, Group, TagsInput, type TagsInputProps, Tooltip } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { failureOf } from '../../api/choices.ts';
import { techniquesQuery } from './queries.ts';

/** The list is read only once someone shows an interest in it. */
function useLazyTechniques() {
  const [wanted, setWanted] = useState(false);
  const query = useQuery({ ...techniquesQuery, enabled: wanted });
  return {
    techniques: query.data?.Techniques ?? [],
    failure: failureOf(query, 'Failed to load techniques'),
    want: () => setWanted(true),
  };
}

export function TechniqueTags({ tags }: { tags: string[] }) {
  const { techniques, want } = useLazyTechniques();
  return (
    <Group gap={4}>
      {tags.map((tag) => (
        <Tooltip key={tag} label={techniques.find(({ Id }) => Id === tag)?.Name ?? 'ATT&CK technique'}>
          <Badge variant="default" ff="monospace" onPointerEnter={want}>
            {tag}
          </Badge>
        </Tooltip>
      ))}
    </Group>
  );
}

type Props = Omit<TagsInputProps, 'onChange'> & { onChange: (tags: string[]) => void };

export function TechniquesInput({ onChange, ...props }: Props) {
  const { techniques, failure, want } = useLazyTechniques();
  // An option reads "T1059 Command and Scripting Interpreter", and a tag is only its id.
  const idOf = (text: string) => (/^T[\d.]+(?= )/.exec(text)?.[0] ?? text).toUpperCase();
  return (
    <TagsInput
      {...props}
      label="Tags"
      description="MITRE ATT&CK® techniques. Search by name, or type any id."
      data={techniques.map(({ Id, Name }) => `${Id} ${Name}`)}
      error={props.error ?? failure}
      limit={50}
      onFocus={want}
      onChange={(texts) => onChange([...new Set(texts.map(idOf))])}
    />
  );
}
