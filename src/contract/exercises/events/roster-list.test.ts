import { expect, test } from 'vitest';
import { readRosterList } from './roster-list.ts';

const ada = { email: 'ada@example.com' };
const alan = { email: 'alan@example.com' };

test.each([
  ['ada@example.com, Red\r\nALAN@example.com', [{ ...ada, team: 'Red' }, alan]],
  ['ada@example.com;alan@example.com', [ada, alan]],
  ['Ada Lovelace\tada@example.com\tRed, White', [{ ...ada, name: 'Ada Lovelace', team: 'Red, White' }]],
  ['Ada Lovelace <ada@example.com>, "Null, Inc"', [{ ...ada, name: 'Ada Lovelace', team: 'Null, Inc' }]],
  [
    'team_name,name,email\nRed,"Lovelace, Ada",ada@example.com\n,,alan@example.com',
    [{ ...ada, name: 'Lovelace, Ada', team: 'Red' }, alan],
  ],
  ['Email;Team\nada@example.com;Red', [{ ...ada, team: 'Red' }]],
  ['Email,Name\nada@example.com,Ada', [{ ...ada, name: 'Ada' }]],
  ['ada@example.com, Red\nada@example.com, Blue', [{ ...ada, team: 'Red' }]],
])('reads %j', (pasted, entries) => {
  expect(readRosterList(pasted)).toEqual({ entries, rejected: [] });
});

test('names what is not an address', () => {
  expect(readRosterList('Email,Team\nada@example,Red\nalan,Blue')).toEqual({
    entries: [],
    rejected: ['ada@example', 'alan'],
  });
});
