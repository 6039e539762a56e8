import { Button, Select, Text } from '@mantine/core';
import { IconArrowLeft } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import { getRouteApi } from '@tanstack/react-router';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { BuiltInBadge } from './columns.tsx';
import { Source } from './Listing.tsx';
import { playbookQuery } from './queries.ts';
import { wayBack } from './way-back.ts';

const route = getRouteApi('/_app/playbooks/$playbookId');

export function PlaybookPage() {
  const { playbookId } = route.useParams();
  const { returnTo, file } = route.useSearch();
  const navigate = route.useNavigate();
  const { Name, Description, BuiltIn, Entry, Paths, File } = useSuspenseQuery(
    playbookQuery(playbookId, file),
  ).data;
  const path = file ?? Entry;

  const href = wayBack(returnTo);
  const back = (
    <Button
      component="a"
      href={href}
      variant="default"
      leftSection={<IconArrowLeft size={15} />}
      onClick={(event) => {
        event.preventDefault();
        void navigate({ href });
      }}
    >
      Back
    </Button>
  );
  const chooser = Paths.length > 1 && (
    <Select
      aria-label="File"
      size="xs"
      w={340}
      searchable
      allowDeselect={false}
      limit={200}
      data={Paths}
      value={path}
      onChange={(chosen) => void navigate({ search: { returnTo, file: chosen ?? undefined }, replace: true })}
    />
  );

  return (
    <>
      <PageHeader title={Name} badge={BuiltIn && <BuiltInBadge />} description={Description} actions={back} />
      <Panel title={path} actions={chooser}>
        {File === undefined ? (
          <Text c="dimmed">This file is not text, or is too large to show.</Text>
        ) : (
          <Source path={path} text={File} />
        )}
      </Panel>
    </>
  );
}
