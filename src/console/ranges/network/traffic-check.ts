import { useNavigate, useSearch } from '@tanstack/react-router';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { type Traffic, trafficVerdict } from '../../../contract/ranges/network/traffic.ts';

const from = '/_app/labs/$vpcId/network';

/** The question in the page's address, and what the range's rules answer. */
export function useTrafficCheck({ Systems, Subnets }: Range) {
  const search = useSearch({ from });
  const navigate = useNavigate({ from: '/labs/$vpcId/network' });
  const traffic: Traffic = { protocol: search.protocol ?? 'tcp', port: search.port ?? 22 };

  // The Admin Box is the product's own way in, which the rules do not govern.
  const systems = Systems.filter(({ AdminBox }) => !AdminBox);
  const source = systems.find(({ InstanceId }) => InstanceId === search.from);
  const targets = systems.flatMap((system) =>
    system.NetworkInterfaces.map((nic) => ({
      system,
      address: nic.IpAddress,
      verdict: source && trafficVerdict(Subnets, source, nic, traffic),
    })),
  );

  return {
    traffic,
    systems,
    source,
    /** Every interface, with its verdict once there is a source. */
    targets,
    target: targets.find(({ address }) => address === search.to),
    ask: (changes: typeof search) =>
      void navigate({ search: (before) => ({ ...before, ...changes }), replace: true, resetScroll: false }),
  };
}

export type TrafficCheck = ReturnType<typeof useTrafficCheck>;
