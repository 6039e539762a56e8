import type { Provider } from '../../engine/provider.ts';
import type { PlatformServices } from '../platform/services.ts';
import type { AwsHosts } from './aws/hosts.ts';

export interface HostServices extends PlatformServices {
  /** By host, of every organisation. `hostsFor` gives those that one may see. */
  providers: ReadonlyMap<string, Provider>;
  aws: AwsHosts;
}
