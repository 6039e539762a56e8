import * as api from '../../../src/contract/library/range-files/endpoints.ts';
import { filesOf, SMALL_RANGE } from '../../support/range-files.ts';
import { expectation, inRange, onRange } from '../world.ts';

const file = { Files: filesOf({ 'range.yaml': SMALL_RANGE }), DryRun: true };

const scenario = JSON.stringify({
  name: 'Heist',
  type: 'offensive',
  difficulty: 'beginner',
  brief: { text: 'Get in.' },
  range: { subnets: [{ name: 'Lab', cidr: '10.10.0.0/24' }] },
  tasks: [],
});

export default [
  expectation(api.launchRangeFile, {
    allowed: ['outsider', 'creator', 'manager', 'operator'],
    input: () => file,
    readOnly: true,
  }),
  expectation(api.applyRangeFile, { ...onRange('editor'), input: inRange(file), readOnly: true }),
  expectation(api.exportRangeFile, { ...onRange('editor'), input: inRange({}), readOnly: true }),
  expectation(api.readRangeName, { allowed: 'outsider', input: () => file, readOnly: true }),
  expectation(api.addScenarioFile, {
    allowed: ['outsider', 'manager', 'operator'],
    input: () => ({ Files: filesOf({ 'scenario.yaml': scenario }), DryRun: true }),
    readOnly: true,
  }),
  expectation(api.getFileSchema, { allowed: 'signedOut', input: () => ({ file: 'range.json' as const }) }),
];
