import { useHost } from './queries.ts';

export const HostName = ({ id }: { id: string }) => useHost(id)?.Name ?? id;
