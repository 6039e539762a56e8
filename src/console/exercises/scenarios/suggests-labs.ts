import type { User } from '../../api/user.ts';

export const suggestsLabs = (user: User) => user.Features.suggestedLabs && user.Platform === 'parent';
