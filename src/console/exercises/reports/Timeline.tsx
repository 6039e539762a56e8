import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import type { Moment } from '../../../contract/exercises/scoring/report.ts';
import { counted } from '../../../contract/text.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { formatMoment } from '../../ui/format.ts';
import { Panel } from '../../ui/Panel.tsx';
import { toneColor } from '../../ui/tone.ts';
import { signed } from '../scoring/wording.ts';

const SHOWN_AT_FIRST = 200;

function inWords({ Kind, FlagName, Reason, Points = 0, Rounds = 0 }: Moment) {
  const rounds = `${counted(Rounds, 'round')} of ${FlagName}`;
  return {
    solve: `Solved ${FlagName}`,
    hint: `Took a hint for ${FlagName}`,
    award: `${Points < 0 ? 'Penalty' : 'Award'}: ${Reason}`,
    passed: `Passed ${rounds}`,
    failed: `Lost ${rounds}`,
    void: `${rounds} did not count`,
    inject: `Inject: ${Reason}`,
    pause: 'The event was paused',
    resume: 'The event went on',
  }[Kind];
}

export function Timeline({ moments, withTeams }: { moments: Moment[]; withTeams: boolean }) {
  const [whole, setWhole] = useState(false);
  const rows = (whole ? moments : moments.slice(0, SHOWN_AT_FIRST)).map((moment, key) => ({
    ...moment,
    key,
  }));
  const team: Column<Moment> = { header: 'Team', cell: ({ TeamName }) => <bdi>{TeamName}</bdi> };
  const columns: Column<Moment>[] = [
    { header: 'Time', width: 170, cell: ({ Time }) => <Text c="dimmed">{formatMoment(Time)}</Text> },
    ...(withTeams ? [team] : []),
    {
      header: 'What happened',
      cell: (moment) => (
        <Text c={moment.Kind === 'failed' ? toneColor('critical') : undefined}>
          <bdi>{inWords(moment)}</bdi>
        </Text>
      ),
    },
    { header: 'Points', kind: 'number', cell: ({ Points }) => (Points ? signed(Points) : '') },
  ];
  const cut = rows.length < moments.length;
  const showAll = cut && (
    <Button variant="default" size="xs" onClick={() => setWhole(true)}>
      Show all
    </Button>
  );
  return (
    <Panel
      title="Timeline"
      description={cut && `The first ${rows.length} of ${moments.length.toLocaleString()} entries.`}
      actions={showAll}
      flush
    >
      <Rows<(typeof rows)[number]>
        label="Timeline"
        columns={columns}
        rows={rows}
        rowKey={({ key }) => String(key)}
      />
    </Panel>
  );
}
