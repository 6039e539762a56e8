import { ApiError } from '../../../contract/errors.ts';
import type { Provider } from '../../../engine/provider.ts';

const notOffered = (field: string, what: string, id: string, offered: readonly { Id: string }[]) =>
  ApiError.onField(
    field,
    `There is no ${what} "${id}". Choose one of: ${offered.map(({ Id }) => Id).join(', ')}`,
  );

export function imageNamed(provider: Provider, id: string) {
  const image = provider.images().find(({ Id }) => Id === id);
  if (!image) throw notOffered('ImageId', 'image', id, provider.images());
  return image;
}

/** What a system added from one of its host's images starts with. */
export function hostImageSource(provider: Provider, id: string) {
  const { Id, Name, Kind, DiskSize } = imageNamed(provider, id);
  return { leastGb: DiskSize, columns: { kind: Kind, imageId: Id, os: Name } };
}

/** The columns that a type decides. */
export function sizeOfType(provider: Provider, id: string) {
  const type = provider.types.find(({ Id }) => Id === id);
  if (!type) throw notOffered('Type', 'system type', id, provider.types);
  return { type: type.Id, ramGb: type.RAM, vcpu: type.vCPU };
}
