// The host's part of a backup is tar.gz archives, one after another. Together they hold `layers/`, `disks/` and
// `images/` as the daemon keeps them, and `systems/RANGE/SYSTEM.json`, whose last layer is what the system had written.
// A deep layer is folded, and has the list of its folds beside it.

export const SYSTEMS = 'systems';

/** Unlike a bundle, a backup is the operator's own, and so every attribute goes and comes back as it is. */
export const TAR_OPTIONS = ['--numeric-owner', '--xattrs', '--xattrs-include=*'];
