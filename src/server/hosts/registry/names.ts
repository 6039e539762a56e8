// The API names a host by its region: `local`, or an AWS region. Each organisation has an AWS account of its
// own, so a stored host also says whose it is. A name in a request can thus only mean the caller's own.

/** Where a saved disk is once its AWS account has been forgotten. */
export const NO_HOST = '';

export const awsHostId = (organisationId: string, region: string) => `${region}/${organisationId}`;

export const regionOf = (host: string) => host.split('/')[0] ?? host;

/** Nobody, for a host that the whole installation shares. */
export const ownerOf = (host: string): string | undefined => host.split('/')[1];

/** A host's name for the middle of a sentence. */
export const midSentence = ({ name }: { name: string }) => name.replace(/^This /, 'this ');
