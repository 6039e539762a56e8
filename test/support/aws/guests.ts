import type { Duplex } from 'node:stream';

/** An instance as it really is, whatever EC2 is saying about it just now. */
export interface TrueInstance {
  id: string;
  tags: Record<string, string>;
  on: boolean;
  type: string;
  windows: boolean;
  imageId: string;
  diskGb: number;
  vpc: { id: string; cidr: string };
  addresses: string[];
  publicAddress: string | null;
  /** The address of the instance that forwards for it, or the id of an internet gateway. */
  defaultRoute: string | null;
  dhcp: Record<string, string[] | null>;
  /** Whether Amazon's resolver answers in its VPC. */
  amazonResolver: boolean;
  userData: string;
  /** Of its key pair. */
  publicKey: string;
}

/** moto's instances are records. Guests are what answers at their addresses. */
export interface Guests {
  /** Given every instance there is, after each call that may have changed one. */
  sync(instances: TrueInstance[]): Promise<void>;
  consoleOf(instanceId: string): string;
  /** Takes a connection to an instance's SSH. */
  answer(instanceId: string, connection: Duplex): void;
  /** Given once. `onPowerOff` is for a guest that turns itself off, and must be called from within `oneAtATime`. */
  watch?(
    oneAtATime: (work: () => Promise<void>) => Promise<void>,
    onPowerOff: (id: string) => Promise<void>,
  ): void;
  saveImage?(instanceId: string, imageId: string): Promise<void>;
  stop?(): Promise<void>;
}
