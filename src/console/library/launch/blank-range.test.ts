import { expect, test } from 'vitest';
import { attackerInterfaceFor, blankRange, blankRangeProblems, subnetsFor } from './blank-range.ts';

function walk(values: typeof blankRange) {
  const withSubnets = { ...values, Subnets: subnetsFor(values) };
  return { ...withSubnets, AttackerInterface: attackerInterfaceFor(withSubnets) };
}

test.each([16, 17, 20, 23, 24, 25, 26, 27])('the suggestions for a /%d are valid as they stand', (prefix) => {
  const problems = blankRangeProblems(walk({ ...blankRange, Cidr: `192.168.0.0/${prefix}` }));
  expect(Object.values(problems).filter(Boolean)).toEqual([]);
});

test('going back and forth keeps what the user chose', () => {
  const chosen = walk({
    ...blankRange,
    Subnets: [{ name: 'Office', cidr: '10.10.7.0/24', admin: false }],
    AttackerInterface: '10.10.7.99',
  });
  expect(walk(chosen)).toMatchObject({
    Subnets: [{ admin: true }, { name: 'Office' }],
    AttackerInterface: '10.10.7.99',
  });
});

test('another network gets new suggestions', () => {
  expect(walk({ ...walk(blankRange), Cidr: '172.20.0.0/24' })).toMatchObject({
    Subnets: [{ cidr: '172.20.0.240/28' }, { cidr: '172.20.0.0/25' }],
    AttackerInterface: '172.20.0.4',
  });
});
