import type { Interface, Verdict } from '../../../contract/ranges/network/traffic.ts';
import type { DiagramLayout } from './layout.ts';
import { Wires } from './parts.tsx';
import { between } from './wires.ts';

/** The way that the traffic takes, drawn solid for as far as it gets. */
export function Trace({
  layout: { bounds, cards, subnets },
  verdict,
}: {
  layout: DiagramLayout;
  verdict: Verdict;
}) {
  const wireTo = (end: Interface) => cards.find(({ nic }) => nic.IpAddress === end.IpAddress)?.wire ?? [];
  const [from, to] = [wireTo(verdict.source), wireTo(verdict.destination)];

  const refusal = verdict.checks.find(({ rule }) => !rule);
  const gate = subnets.find(({ subnet }) => subnet.Id === refusal?.subnet.Id)?.wire;
  // Within one subnet no gate is on the way: the traffic stops at one interface or at the other.
  const routed = verdict.source.SubnetId !== verdict.destination.SubnetId;
  const end = routed && gate ? gate : refusal?.direction === 'Outbound' ? from : to;

  return (
    <>
      <Wires bounds={bounds} kind="unreached" wires={[between(end, to)]} />
      <Wires bounds={bounds} kind={verdict.passes ? 'passes' : 'blocked'} wires={[between(from, end)]} />
      <Wires bounds={bounds} kind="packets" wires={[between(from, end)]} />
    </>
  );
}
