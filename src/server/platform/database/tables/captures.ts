import type { Generated, Selectable } from 'kysely';
import type { ImportContents, ImportStatus } from '../../../../contract/ranges/images/imports.ts';
import type { Hardware } from '../../../../contract/ranges/systems/virtual-machines.ts';
import type { CapturePurpose } from '../../../../engine/desired.ts';
import type { Json, OptionalJson } from '../database.ts';
import type { Blueprint, BlueprintSubnet, BlueprintSystem } from './blueprint.ts';
import type { StoredApp } from './range-parts.ts';

/** What a full snapshot needs to bring back a system that was deleted since. */
export interface SnapshotContents {
  subnets: BlueprintSubnet[];
  systems: (BlueprintSystem & { id: string })[];
  /** By system, the saved disk that it was first launched from, or null for its image. */
  sources?: Record<string, string | null>;
}

interface TemplateColumns {
  id: string;
  organisationId: string;
  host: string;
  name: string;
  description: string;
  /** Its ranges are Legacy ranges. */
  locked: Generated<boolean>;
  /** With the organisation's creators. */
  shared: Generated<boolean>;
  isPublic: Generated<boolean>;
  /** Only rises, so that the number of a deleted version is never given again. */
  lastVersion: Generated<number>;
  /** It was shared by email, and is not filled yet. */
  copying: Generated<boolean>;
  copyFailure: string | null;
  ownerId: string | null;
  createdAt: Generated<Date>;
}

export type TemplateRow = Selectable<TemplateColumns>;

export type ImportRow = Selectable<CaptureTables['imageImports']>;

export interface CaptureTables {
  savedDisks: {
    id: string;
    host: string;
    bytes: Generated<number>;
    /** The OCI image that it is to be made from, until it has been. */
    pullReference: string | null;
    /** The organisation whose storage a pulled image counts toward. */
    pulledBy: string | null;
  };
  /** Named by nothing any more, and waiting for their host to remove them. */
  discardedDisks: { id: string; host: string };
  /** Disks saved at one instant. Each snapshot, template version and custom image has one. */
  captures: {
    id: string;
    organisationId: string;
    rangeId: string | null;
    operationId: string | null;
    purpose: CapturePurpose;
    status: 'pending' | 'ready' | 'failed';
    failure: string | null;
    createdAt: Generated<Date>;
  };
  captureDisks: {
    captureId: string;
    systemId: string;
    /** Null for the system's plain image. */
    savedDiskId: string | null;
    /** What the system was launched from, which costs its range no storage. */
    borrowed: Generated<boolean>;
  };
  snapshots: {
    rangeId: string;
    id: string;
    /** Null for a full snapshot. */
    systemId: string | null;
    name: string;
    captureId: string;
    contents: Json<SnapshotContents>;
  };
  customImages: {
    id: string;
    organisationId: string;
    host: string;
    name: string;
    description: string;
    system: Json<
      Pick<
        BlueprintSystem,
        'kind' | 'imageId' | 'os' | 'savedDiskId' | 'kernelAccess' | 'credentials' | 'diskGb'
      >
    >;
    apps: OptionalJson<StoredApp[]>;
    captureId: string;
    createdBy: string | null;
  };
  templates: TemplateColumns;
  templateVersions: {
    templateId: string;
    version: number;
    blueprint: Json<Blueprint>;
    /** It also owns the version's documents. */
    captureId: string;
    /** What the template takes over once this version is ready. */
    details: OptionalJson<Partial<Pick<TemplateRow, 'name' | 'description' | 'locked'>> | null>;
  };
  /** `delivered` stays set when the recipient deletes their copy, so that it is not made again. */
  templateShares: { templateId: string; email: string; delivered: Generated<boolean>; copyId: string | null };
  imageImports: {
    /** Also the id of the custom image that it makes. */
    id: string;
    organisationId: string;
    createdBy: string | null;
    name: string;
    description: string;
    contents: ImportContents;
    /** What was chosen, and after success all of it. */
    hardware: Json<Partial<Hardware>>;
    /** Null once it has ended. */
    fileId: string | null;
    host: string;
    diskId: string;
    status: Generated<ImportStatus>;
    failure: string | null;
    endedAt: Date | null;
  };
}
