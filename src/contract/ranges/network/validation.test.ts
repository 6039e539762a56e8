import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diskSizeProblem, hourlyCost } from '../systems/specs.ts';
import { addressAt, contains, normalCidr, overlaps } from './addresses.ts';
import { adminSubnetOf, suggestSubnet, vpnPoolsOf } from './layout.ts';
import * as check from './validation.ts';

const rangeCidr = fc
  .tuple(
    fc.oneof(fc.ipV4(), fc.constantFrom('172.19.254.0', '10.254.253.0', '192.168.0.0')),
    fc.integer({ min: 16, max: 27 }),
  )
  .map(([address, prefix]) => normalCidr(`${address}/${prefix}`))
  .filter((cidr) => !check.rangeCidrProblem(cidr));

test('for any range network, the suggestions pass the checks and the VPN pools stay clear', () => {
  fc.assert(
    fc.property(rangeCidr, (cidr) => {
      const admin = adminSubnetOf(cidr);
      const first = suggestSubnet(cidr, [admin])!;
      expect(addressAt(admin, -1)).toBe(addressAt(cidr, -1));
      expect(
        check.launchSubnetProblems(cidr, [{ cidr: admin, admin: true }, { cidr: first }]).list,
      ).toBeUndefined();
      expect(Object.values(vpnPoolsOf(cidr)).filter((pool) => overlaps(pool, cidr))).toEqual([]);
    }),
  );
});

test('any name gives a hostname that passes and is free', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 100 }), (name) => {
      const first = check.suggestHostname(name, new Set());
      const second = check.suggestHostname(name, new Set([first]));
      expect([check.hostnameProblem(first), check.hostnameProblem(second), first === second]).toEqual([
        undefined,
        undefined,
        false,
      ]);
    }),
  );
});

test.for([
  '10.10.0.0',
  '10.10.0.0/15',
  '10.10.0.0/28',
  '010.10.0.0/16',
  '0x0a.10.0.0/16',
  '10.10/16',
  '::/16',
  '10.10.0.0/16\n',
])('%j is not a range network', (cidr) =>
  expect(check.rangeCidrProblem(cidr)).toBe('Range Network CIDR is not valid'),
);

test('special blocks are refused, and public ones only warned of', () => {
  for (const cidr of ['127.0.0.0/16', '169.254.0.0/16', '198.18.0.0/16', '239.1.0.0/16'])
    expect(check.rangeCidrProblem(cidr)).toContain('is reserved');
  expect([check.rangeCidrProblem('8.8.0.0/16'), check.rangeCidrWarning('10.1.0.0/16')]).toEqual([
    undefined,
    undefined,
  ]);
  expect(check.rangeCidrWarning('8.8.0.0/16')).toContain('public address space');
});

test('a wider block is not inside a narrower one that starts with it', () => {
  expect([contains('10.0.0.0/24', '10.0.0.0/16'), contains('0.0.0.0/0', '255.255.255.255')]).toEqual([
    false,
    true,
  ]);
});

test.for([
  ['10.0.0.4', undefined],
  ['10.0.0.254', undefined],
  ['10.0.0.3', 'The first 4 and last IP in a subnet are reserved and cannot be used.'],
  ['10.0.0.255', 'The first 4 and last IP in a subnet are reserved and cannot be used.'],
  ['10.0.1.4', 'System IP must be in the chosen subnet'],
  ['10.0.0.256', 'Enter a valid IP address'],
  ['10.0.0.9', check.ADDRESS_IN_USE],
])('the address %s gives %s', ([address, message]) => {
  expect(check.systemAddressProblem(address!, '10.0.0.0/24', new Set(['10.0.0.9']))).toBe(message);
});

test('the introductory domain needs a first label of 3 to 63 characters, then labels of letters', () => {
  const passes = (domain: string) => !check.introDomainProblem(domain);
  expect(['abc.io', 'a-1.corp.example', `${'a'.repeat(63)}.io`].map(passes)).not.toContain(false);
  expect(
    ['', 'abc', 'ab.io', '-ab.io', 'ab-.io', 'abc.i', 'abc.1o', 'abc.io.', `${'a'.repeat(64)}.io`].map(
      passes,
    ),
  ).not.toContain(true);
});

test('disk sizes and cost', () => {
  expect([300, 301, 7, 8.5].map((size) => diskSizeProblem(size, 8))).toEqual([
    undefined,
    'Disk must be less than 300 GB',
    'Disk size must be at least 8 GB',
    'Disk size is invalid',
  ]);
  expect([hourlyCost(0.0416, 30), hourlyCost(undefined, 30)]).toEqual([0.046, undefined]);
});
