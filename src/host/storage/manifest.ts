import type { Hardware } from '../../contract/ranges/systems/virtual-machines.ts';

/** A folder of files in overlayfs's format, or with a virtual machine's qcow2 file, which never changes once it is stored. */
export interface Layer {
  id: string;
  bytes: number;
  /** Part of an image. Many disks share it, so it is never merged into one of them. */
  shared?: boolean;
}

/** How a disk starts: by one of our images' inits, by the entry point of an OCI image, or in a virtual machine. */
export type Boot =
  | { init: 'systemd' | 'busybox' }
  | { init: 'entrypoint'; command: string[]; env: string[]; cwd: string; user: string }
  | {
      init: 'firmware';
      hardware: Hardware;
      /** The layer that is in its drive. */
      iso?: string;
      /** It grew from an image of ours, and so is expected to answer on SSH. */
      builtIn?: boolean;
    };

/** An image or a saved disk: a named list of layers, lowest first. */
export interface Manifest {
  layers: Layer[];
  boot: Boot;
}
