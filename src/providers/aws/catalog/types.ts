import type { SystemType } from '../../../contract/ranges/systems/entities.ts';

/** Shown beside the prices, which are an estimate: nothing here asks AWS what it charges. */
export const PRICE_NOTE =
  'Estimates in US dollars, from on-demand prices in us-east-1 as of April 2026. Other regions cost more.';

/**
 * Cheapest first. All are x86-64 Nitro types, so that a system can change from any one to any other.
 *
 * The prices come from third parties' copies of AWS's price list, not from the Price List API. Windows is the
 * Linux price plus the licence. docs/aws.md gives the sources, and how to check a figure.
 */
export const INSTANCE_TYPES: readonly SystemType[] = [
  { Id: 't3.micro', vCPU: 2, RAM: 1, Price: 0.0104, WindowsPrice: 0.0196 },
  { Id: 't3.small', vCPU: 2, RAM: 2, Price: 0.0208, WindowsPrice: 0.0392 },
  { Id: 't3.medium', vCPU: 2, RAM: 4, Price: 0.0416, WindowsPrice: 0.06 },
  { Id: 't3.large', vCPU: 2, RAM: 8, Price: 0.0832, WindowsPrice: 0.1108 },
  { Id: 'm5.large', vCPU: 2, RAM: 8, Price: 0.096, WindowsPrice: 0.188 },
  { Id: 't3.xlarge', vCPU: 4, RAM: 16, Price: 0.1664, WindowsPrice: 0.24 },
  { Id: 'm5.xlarge', vCPU: 4, RAM: 16, Price: 0.192, WindowsPrice: 0.376 },
  { Id: 't3.2xlarge', vCPU: 8, RAM: 32, Price: 0.3328, WindowsPrice: 0.48 },
  { Id: 'm5.2xlarge', vCPU: 8, RAM: 32, Price: 0.384, WindowsPrice: 0.752 },
];
