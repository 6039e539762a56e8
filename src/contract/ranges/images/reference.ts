import type { Problem } from '../../fields.ts';

const HOST = String.raw`[a-z\d](?:[a-z\d.-]*[a-z\d])?(?::\d{1,5})?`;
const PATH_PART = String.raw`[a-z\d]+(?:(?:\.|__?|-+)[a-z\d]+)*`;
const REFERENCE = new RegExp(
  String.raw`^(?:${HOST}/)?${PATH_PART}(?:/${PATH_PART})*(?::\w[\w.-]{0,127})?(?:@sha256:[\da-f]{64})?$`,
);

/** An OCI image reference, such as `nginx:1.27` or `registry.example/team/app@sha256:…`. */
export const imageReferenceProblem = (reference: string): Problem =>
  reference.length <= 255 && REFERENCE.test(reference)
    ? undefined
    : 'Not valid AMI. Here it is an image reference, such as nginx:1.27';

/** Fills in what container tools assume where a reference is silent. A digest wins over a tag. */
export function partsOfReference(reference: string) {
  const [name = '', digest] = reference.split('@');
  const [first = '', ...rest] = name.split('/');
  const hasRegistry = rest.length > 0 && /[.:]|^localhost$/.test(first);
  const registry = hasRegistry ? first : 'docker.io';
  const [path = '', tag = 'latest'] = (hasRegistry ? rest.join('/') : name).split(':');
  const repository = registry === 'docker.io' && !path.includes('/') ? `library/${path}` : path;
  return { registry, repository, version: digest ?? tag };
}
