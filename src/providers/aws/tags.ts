import type { Filter, ResourceType, Tag, TagSpecification } from '@aws-sdk/client-ec2';

/** What a resource was made for. It is found by these, never by an id that we would have to keep. */
export interface Owner {
  installation: string;
  range?: string;
  /** Tells apart a range's resources of one kind. */
  role?: string;
  subnet?: string;
  system?: string;
  address?: string;
  disk?: string;
}

/** What has been done to a resource. */
export interface Notes {
  /** Marks the VPC that is built on, when a crash has left two. */
  chosen?: string;
  /** Of the network spec that a VPC was last brought in line with. */
  version?: string;
  /** Whether that spec wanted the admin box on. */
  power?: string;
  /** Marks a VPC in which Amazon's resolver may have been turned off. */
  resolver?: string;
  /** Of the disk that an instance was launched with. */
  generation?: string;
  /** The version that an instance was started with. Empty once we have asked it to stop. */
  boot?: string;
  /** Of the keys and names that were last put inside an instance. */
  guest?: string;
  /** The admin box's public SSH host key. */
  'host-key'?: string;
  /** The version of the VPN that an admin box serves. Empty for none. */
  vpn?: string;
}

export interface Tagged {
  Tags?: Tag[];
}

const tagKey = (name: string) => `tiltyard:${name}`;

export const tagsOf = (values: Partial<Owner> & Notes): Tag[] =>
  Object.entries(values).map(([name, Value]) => ({ Key: tagKey(name), Value }));

export const tagOf = (resource: Tagged | undefined, name: keyof Owner | keyof Notes) =>
  resource?.Tags?.find(({ Key }) => Key === tagKey(name))?.Value;

export const filter = (Name: string, ...Values: string[]): Filter => ({ Name, Values });

export const ownedBy = (owner: Owner) =>
  Object.entries(owner).map(([name, value]) => filter(`tag:${tagKey(name)}`, value));

/** A name for people, who see it in the AWS console and on the bill. It is unique in its account. */
export const nameOf = ({ installation, range, role, subnet, system, address, disk }: Owner) =>
  ['tiltyard', range ?? installation, role, subnet, system, address, disk].filter(Boolean).join(' ');

/** Tags go on in the call that makes a resource, so there is no moment at which it could be lost. */
export const taggedAs = (ResourceType: ResourceType, owner: Owner & Notes): TagSpecification => ({
  ResourceType,
  Tags: [{ Key: 'Name', Value: nameOf(owner) }, ...tagsOf(owner)],
});
