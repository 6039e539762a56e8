import { StatusBadge } from '../../ui/StatusBadge.tsx';
import type { Connection } from './connection.ts';

export function ConnectionStatus({ connection }: { connection: Connection }) {
  switch (connection.kind) {
    case 'connecting':
      return (
        <StatusBadge tone="info" busy>
          Connecting
        </StatusBadge>
      );
    case 'connected':
      return <StatusBadge tone="success">Connected</StatusBadge>;
    case 'exited':
      return <StatusBadge tone="neutral">Closed</StatusBadge>;
    case 'failed':
      return connection.retrying ? (
        <StatusBadge tone="warning" busy>
          Reconnecting
        </StatusBadge>
      ) : (
        <StatusBadge tone="critical">Disconnected</StatusBadge>
      );
  }
}
