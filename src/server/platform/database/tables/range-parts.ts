import type { Generated } from 'kysely';
import type { DocumentAccess } from '../../../../contract/ranges/documents/entities.ts';

/** Nothing in it belongs to one range, so templates and images carry it as it is. */
export interface StoredApp {
  name: string;
  description: string;
  url: string;
  attacker: boolean;
}

/** A way to sign in. Only its secrets are sealed, so it is listed and copied without being opened. */
export interface StoredCredential {
  id: string;
  protocol: 'SSH' | 'RDP' | 'VNC';
  username: string;
  domain: string;
  port: number;
  sftpPort: number;
  disableFileTransfer: boolean;
  disableCopy: boolean;
  disablePaste: boolean;
  sealedPassword?: string;
  sealedSftpPassword?: string;
  sealedKey?: string;
}

/** Nothing in it belongs to one range, so snapshots and templates carry it as it is. */
export interface StoredCredentials {
  /** Absent for root with the range's key. */
  console?: StoredCredential;
  cached: StoredCredential[];
}

/** What VPN clients are told about DNS, by the kind of config that they hold. */
export type VpnDns = Partial<Record<'admin' | 'attacker', { domains: string[]; dnsServers: string[] }>>;

export interface RangePartTables {
  apps: StoredApp & { id: string; rangeId: string };
  /** One browser's use of one app. It starts as a ticket, which is traded for a cookie's token. */
  appSessions: {
    id: string;
    appId: string;
    /** The sign-in that asked for it, and that it ends with. */
    sessionId: string;
    publicOrigin: string;
    /** That of the app's URL, until the app redirects to HTTPS or to another of its names. */
    rangeOrigin: string;
    ticketHash: string | null;
    tokenHash: string | null;
    createdAt: Generated<Date>;
    expiresAt: Date;
  };
  /** Made with a range's first config, and kept as long as the range. */
  rangeVpns: {
    rangeId: string;
    port: number;
    /** The authority's and the server's, as JSON. */
    sealedKeys: string;
    /** Why the server did not start. */
    failure: string | null;
    /** It is not tried again while this is the version that is wanted. */
    failedVersion: string | null;
  };

  vpnConfigs: {
    id: string;
    rangeId: string;
    /** Null once disowned, which is as good as revoked. The row only waits to say which range must be told. */
    userId: string | null;
    name: string;
    access: 'admin' | 'attacker';
    system: 'WINDOWS' | 'UNIX';
    /** Its address, counted from the start of its pool, since an update can give the range other pools. */
    slot: number;
    /** Its certificate and key, as JSON. */
    sealedKeys: string;
    createdAt: Generated<Date>;
  };
  storedFiles: {
    id: string;
    size: number;
    createdAt: Date;
  };

  documents: {
    id: string;
    ownerId: string;
    kind: 'readme' | 'file';
    access: DocumentAccess;
    name: string;
    description: Generated<string>;
    fileName: string;
    fileId: string;
    createdAt: Generated<Date>;
  };
}
