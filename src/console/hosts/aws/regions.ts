import { AWS_REGIONS } from '../../../contract/hosts/aws/entities.ts';

export const REGION_CHOICES = Object.entries(AWS_REGIONS).map(([value, place]) => ({
  value,
  label: `${value} · ${place}`,
}));
