/** One of OWASP's scrypt settings: 32 MiB a hash. Each hash carries its own, so they can be raised. */
export const COST = { N: 2 ** 15, r: 8, p: 3 };
