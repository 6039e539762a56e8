export const ACCESS_NAMES = { user: 'Attacker', admin: 'Admin' };
export const TYPE_NAMES = { WINDOWS: 'Windows', UNIX: 'Linux' };
