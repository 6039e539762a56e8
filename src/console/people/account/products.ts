import type { Product } from '../../../contract/people/auth/endpoints.ts';

export const productNames: Record<Product, string> = {
  community: 'Community',
  pro: 'Professional',
  enterprise: 'Enterprise',
};

export const productChoices = Object.entries(productNames).map(([value, label]) => ({ value, label }));
