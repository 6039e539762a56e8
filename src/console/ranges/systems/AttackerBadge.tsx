import { Badge } from '@mantine/core';

export const AttackerBadge = () => (
  <Badge variant="default" title="Users with Limited permission can reach it">
    Attacker
  </Badge>
);
