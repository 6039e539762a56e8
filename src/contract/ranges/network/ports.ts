import type { FirewallRule } from './rules.ts';

type Ports = Pick<FirewallRule, 'fromPort' | 'toPort'>;

export const ALL_PORTS: Ports = { fromPort: 0, toPort: 65535 };

/** Reads `*`, `22` or `8000-8080`. Nothing for any other text. */
export function parsePorts(text: string): Ports | undefined {
  if (text.trim() === '*') return ALL_PORTS;
  const [, from, to = from] = /^(\d{1,5})(?: *- *(\d{1,5}))?$/.exec(text.trim()) ?? [];
  const [fromPort, toPort] = [Number(from), Number(to)];
  return fromPort <= toPort && toPort <= ALL_PORTS.toPort ? { fromPort, toPort } : undefined;
}

export function formatPorts({ fromPort, toPort }: Ports) {
  if (fromPort === ALL_PORTS.fromPort && toPort === ALL_PORTS.toPort) return '*';
  return fromPort === toPort ? String(fromPort) : `${fromPort}-${toPort}`;
}
