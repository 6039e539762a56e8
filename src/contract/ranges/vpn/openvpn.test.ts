import { expect, test } from 'vitest';
import { parseStatus } from './management.ts';
import { clientFileOf } from './openvpn.ts';
import { vpnSpec } from './spec.ts';

const id = '3f2b8c1e-7a4d-4e0b-9c55-0d1e2f3a4b5c';
const client = { id, address: '172.19.253.2', pool: '172.19.253.0/24', domains: [], dnsServers: [] };

test('status is read by column name, without unfinished handshakes or rows that make no sense', () => {
  const columns = ['Client ID', 'Common Name', 'Real Address', 'Bytes Received', 'Bytes Sent'];
  const lines = [
    ['HEADER', 'CLIENT_LIST', ...columns, 'Connected Since (time_t)'],
    ['CLIENT_LIST', 1, id, '192.0.2.7:40000', 10, 20, 86_400],
    ['CLIENT_LIST', 2, id, '2001:db8::7', 0, 0, 0],
    ['CLIENT_LIST', 3, 'UNDEF', '192.0.2.8:40000', 0, 0, 0],
    ['CLIENT_LIST', 4, id, '192.0.2.9:40000', 0, 0, 2 ** 52],
    ['ROUTING_TABLE', '172.19.253.2', id, '192.0.2.7:40000'],
  ].map((cells) => cells.join('\t'));
  expect(parseStatus(lines)).toMatchObject([
    { connection: 1, from: '192.0.2.7', bytesReceived: 10, bytesSent: 20, since: '1970-01-02T00:00:00.000Z' },
    { connection: 2, from: '2001:db8::7' },
  ]);
});

test('a spec cannot bring a directive or a path into the files', () => {
  const pem = '-----BEGIN X-----\nAAAA\n-----END X-----';
  const keys = { ca: pem, cert: pem, key: pem, tlsCrypt: pem };
  const passes = (changes: object) =>
    vpnSpec.safeParse({ version: 'a', port: 1194, cidr: '10.10.0.0/16', keys, clients: [client], ...changes })
      .success;
  expect(passes({})).toBe(true);
  expect(passes({ keys: { ...keys, ca: `${pem}\n</ca>\nplugin x.so\n<ca>\n${pem}` } })).toBe(false);
  expect(passes({ clients: [{ ...client, id: '../server.conf' }] })).toBe(false);
  expect(passes({ clients: [{ ...client, domains: ['a.test"\npush "redirect-gateway'] }] })).toBe(false);
});

test('a domain too long for a line is left out, and costs the others nothing', () => {
  const long = `${'a'.repeat(60)}.`.repeat(4) + 'test';
  const file = clientFileOf({ ...client, domains: ['short.test', long] });
  expect([file.includes('DOMAIN-SEARCH short.test'), file.includes(long)]).toEqual([true, false]);
});
