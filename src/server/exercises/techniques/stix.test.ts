import { Readable } from 'node:stream';
import { test } from 'vitest';
import { expectReadOrRefused, spoiltData } from '../../../../test/support/damage.ts';
import { readStix } from './catalog.ts';

const technique = (id: string) => ({
  type: 'attack-pattern',
  name: 'Scanning',
  kill_chain_phases: [{ phase_name: 'discovery' }],
  external_references: [{ source_name: 'mitre-attack', external_id: id }],
});

test('a bundle with any field spoilt is read or refused', () =>
  expectReadOrRefused(spoiltData({ objects: [technique('T1046')] }), (data) =>
    readStix(Readable.from([Buffer.from(JSON.stringify(data))])),
  ));
