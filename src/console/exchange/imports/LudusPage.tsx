import { Group, Select, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { InputOf, OutputOf } from '../../../contract/endpoint.ts';
import { convertLudus } from '../../../contract/exchange/imports/endpoints.ts';
import { launchRangeFile } from '../../../contract/library/range-files/endpoints.ts';
import { call } from '../../api/client.ts';
import { FileFaults, useDryRun } from '../../library/range-files/dry-run.tsx';
import { LaunchForm } from '../../library/range-files/FileRangePage.tsx';
import { base64Of } from '../../library/range-files/SourceChooser.tsx';
import { RangesCrumb } from '../../ranges/lifecycle/RangesCrumb.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { saveFile } from '../../ui/download.ts';
import { FilesChooser } from '../../ui/FilesChooser.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Warnings } from './parts.tsx';

type Converted = OutputOf<typeof convertLudus>;

const RANGE_FILE = 'range.yaml';

function TemplateRows({
  converted,
  onMap,
}: {
  converted: Converted;
  onMap: (template: string, image: string) => void;
}) {
  const choices = converted.Choices.map(({ Image, Label }) => ({ value: Image, label: Label }));
  const columns: Column<Converted['Templates'][number]>[] = [
    {
      header: 'Ludus template',
      cell: ({ Template }) => (
        <Text ff="monospace" fz="xs">
          {Template}
        </Text>
      ),
    },
    { header: 'Machines', cell: ({ Machines }) => Machines.join(', ') },
    {
      header: 'Image',
      width: 230,
      cell: ({ Template, Image }) => (
        <Select
          aria-label={`Image for ${Template}`}
          placeholder="Left out"
          allowDeselect
          data={choices}
          value={Image || null}
          onChange={(image) => onMap(Template, image ?? '')}
        />
      ),
    },
  ];
  return (
    <Rows
      label="Templates"
      columns={columns}
      rows={converted.Templates}
      rowKey={({ Template }) => Template}
    />
  );
}

export function LudusPage() {
  const [converted, setConverted] = useState<Converted>();
  const launch = useDryRun(launchRangeFile);
  const conversion = useMutation({
    mutationFn: (input: InputOf<typeof convertLudus>) => call(convertLudus, input),
    onMutate: () => launch.reset(),
  });

  async function show(reply: Converted) {
    setConverted(reply);
    launch.mutate({
      Files: [{ Path: RANGE_FILE, Base64: await base64Of(new File([reply.File], RANGE_FILE)) }],
    });
  }
  const convert = (input: InputOf<typeof convertLudus>) =>
    conversion.mutate(input, {
      onSuccess: (reply) => void show(reply),
      onError: () => setConverted(undefined),
    });
  const given = conversion.variables;

  return (
    <>
      <PageHeader parents={<RangesCrumb />} title="From a Ludus config" />
      <Stack maw="var(--form-width)">
        <Panel
          title="Range config"
          description="Its machines, VLANs and rules become a range file, to launch or to keep."
        >
          <Stack>
            <FilesChooser
              hint="YAML"
              onChoose={async ([file]) => convert({ Path: file.name, Base64: await base64Of(file) })}
            />
            <FileFaults error={conversion.error} />
          </Stack>
        </Panel>
        {converted && given && (
          <Panel
            title="Images"
            description="Choose one of our images for each template. Windows needs an image of your own."
          >
            <Stack>
              <TemplateRows
                converted={converted}
                onMap={(template, image) =>
                  convert({ ...given, Images: { ...given.Images, [template]: image } })
                }
              />
              <Warnings warnings={converted.Warnings} />
              <Group>
                <ActionButton
                  icon={IconDownload}
                  loading={conversion.isPending}
                  onClick={() => saveFile(RANGE_FILE, converted.File)}
                >
                  Download the range file
                </ActionButton>
              </Group>
              <FileFaults error={launch.error} />
            </Stack>
          </Panel>
        )}
        {launch.data && (
          <LaunchForm
            key={launch.submittedAt}
            Files={launch.variables.Files}
            Host={undefined}
            plan={launch.data}
          />
        )}
      </Stack>
    </>
  );
}
