// A packed layer is a tar.gz of the layer's folder, as `root`, and of the list of its opaque folders.
// A deep one is folded, and has the list of its folds too.

export const MEMBERS = { root: 'root', opaque: 'opaque' };

const ATTRIBUTES = ['user.*', 'security.capability', 'system.posix_acl_*'];

/** What packing and unpacking must agree on. */
export const TAR_OPTIONS = [
  '--numeric-owner',
  '--xattrs',
  ...ATTRIBUTES.map((pattern) => `--xattrs-include=${pattern}`),
];
