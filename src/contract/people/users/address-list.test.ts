import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readAddressList } from './address-list.ts';

const ada = { email: 'ada@example.test' };
const bob = { email: 'bob@example.test' };
const named = [
  { ...ada, name: 'Ada Byron' },
  { ...bob, name: 'Bob Kahn' },
];

describe('bare addresses', () => {
  test.each([
    'ada@example.test,bob@example.test',
    'ada@example.test; bob@example.test;',
    'ada@example.test bob@example.test',
    'ada@example.test\tbob@example.test',
    'ada@example.test\r\n\r\nbob@example.test\r\n',
    'ada@example.test,\nbob@example.test,',
    '\uFEFF ADA@Example.Test\u00A0\u200Bbob@example.test, ada@example.test',
    '"ada@example.test","bob@example.test"',
    '"ada@example.test, bob@example.test"',
    "'ada@example.test'; ‘bob@example.test’.",
    'mailto:ada@example.test <bob@example.test>',
    'ada@example.test<mailto:ada@example.test>; "bob@example.test" <bob@example.test>',
    'E-mail address\nada@example.test\nbob@example.test',
  ])('%j', (text) => expect(readAddressList(text)).toEqual({ people: [ada, bob], rejected: [] }));
});

describe('with names', () => {
  test.each([
    'Ada Byron <ada@example.test>, Bob Kahn <BOB@example.test>',
    'To: "Ada Byron" <ada@example.test>;\n “Bob Kahn”<bob@example.test>',
    'Ada Byron [mailto:ada@example.test]\nbob@example.test (Bob Kahn)',
    'Ada\tByron\tada@example.test\nBob\tKahn\tbob@example.test',
    '1;Ada Byron;ada@example.test\n2;Bob Kahn;bob@example.test',
    'ada@example.test,Ada Byron,Red\nbob@example.test,Bob Kahn,Blue',
    'Name,Email,Tutor\nAda Byron,ada@example.test,tutor@example.test\n,,\nBob Kahn,bob@example.test,',
    'Class of spring\n\nSurname;First name;student_email\nByron;Ada;ada@example.test\nKahn;Bob;bob@example.test',
    'ada@example.test\nAda Byron <ada@example.test>\nBob Kahn <bob@example.test>\nbob@example.test',
  ])('%j', (text) => expect(readAddressList(text)).toEqual({ people: named, rejected: [] }));

  test.each([
    '"Byron, Ada" <ada@example.test>, "Kahn, Bob" <bob@example.test>',
    'Byron, Ada <ada@example.test>; Kahn, Bob <bob@example.test>',
    'Byron, Ada <ada@example.test>\nKahn, Bob <bob@example.test>',
    'name,email\n"Byron, Ada",ada@example.test\n"Kahn, Bob",bob@example.test',
  ])('keeps a comma inside a name: %j', (text) =>
    expect(readAddressList(text)).toEqual({
      people: [
        { ...ada, name: 'Byron, Ada' },
        { ...bob, name: 'Kahn, Bob' },
      ],
      rejected: [],
    }),
  );

  test('keeps the names under a title, and drops the padding of a fixed-width export', () => {
    expect(readAddressList('Spring\nAda Byron\0\tada@example.test\nBob Kahn\tbob@example.test')).toEqual({
      people: named,
      rejected: ['Spring'],
    });
  });

  test('keeps an apostrophe and a plus', () => {
    expect(readAddressList("Pat O'Neill <pat.o'neill+red@example.test>").people).toEqual([
      { email: "pat.o'neill+red@example.test", name: "Pat O'Neill" },
    ]);
  });
});

describe('what is not an address is named, and the rest go through', () => {
  test.each([
    ['ada@example.test, carol.example.test, bob@example.test', ['carol.example.test']],
    ['ada@example.test carol@ @example.test bob@example.test', ['carol@', '@example.test']],
    [
      'ada@example.test\ncarol@example\ncarol..c@example.test\nbob@example.test',
      ['carol@example', 'carol..c@example.test'],
    ],
    ['email\nada@example.test\nCarol Shaw\nbob@example.test', ['Carol Shaw']],
    ['no email yet\nada@example.test\nbob@example.test', ['no email yet']],
    ['ada@example.test; Carol <carol at example.test>; bob@example.test', ['<carol at example.test>']],
    ['id,email\n1,ada@example.test\n2,\n3,bob@example.test', ['2']],
  ])('%j', (text, rejected) => expect(readAddressList(text)).toEqual({ people: [ada, bob], rejected }));
});

test('no mix of separators and spellings loses or invents anyone', () => {
  const address = fc.stringMatching(/^[a-z]{1,6}(\.[a-z]{1,4})?@[a-z]{1,6}\.test$/);
  const spelling = fc.constantFrom<(email: string) => string>(
    (email) => email,
    (email) => email.toUpperCase(),
    (email) => `Some One <${email}>`,
    (email) => `"One, Some" <${email}>`,
  );
  const separator = fc.constantFrom(',', ', ', ';', ' ', '\t', '\n', '\r\n');
  fc.assert(
    fc.property(fc.array(fc.tuple(address, spelling, separator), { maxLength: 8 }), (entries) => {
      const { people } = readAddressList(
        entries.map(([email, spell, after]) => spell(email) + after).join(''),
      );
      expect(people.map(({ email }) => email)).toEqual([...new Set(entries.map(([email]) => email))]);
    }),
  );
});
