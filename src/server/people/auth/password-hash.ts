import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { customAlphabet } from 'nanoid';
import pLimit from 'p-limit';
import { COST } from './password-cost.ts';

/** A random password of 92 bits needs no stretching, and a class of them is made in one request. */
const TEMPORARY_COST = { N: 16, r: 8, p: 1 };

/** Without the characters that people misread from a sheet of paper. */
const randomGroup = customAlphabet('abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789', 4);

const runScrypt = (password: string, salt: Buffer, cost: typeof COST) =>
  new Promise<Buffer>((resolve, reject) => {
    scrypt(
      password.normalize('NFKC'),
      salt,
      32,
      { ...cost, maxmem: 256 * Math.max(cost.N, COST.N) * cost.r },
      (error, key) => (error ? reject(error) : resolve(key)),
    );
  });

/** Node has four threads for hashes and files together. A class that signs in at once must leave some for files. */
const lanes = { anyone: pLimit(2), knownBrowser: pLimit(1) };

/** A browser that has signed in to the account before does not queue behind other people's guesses. */
export type Lane = keyof typeof lanes;

const derive = (password: string, salt: Buffer, cost: typeof COST, lane: Lane = 'anyone') =>
  cost.N < COST.N ? runScrypt(password, salt, cost) : lanes[lane](runScrypt, password, salt, cost);

export async function hashPassword(password: string, cost = COST) {
  const salt = randomBytes(16);
  const key = await derive(password, salt, cost);
  return ['scrypt', cost.N, cost.r, cost.p, salt.toString('base64url'), key.toString('base64url')].join('$');
}

export async function newTemporaryPassword() {
  const temporaryPassword = Array.from({ length: 4 }, () => randomGroup()).join('-');
  return { temporaryPassword, passwordHash: await hashPassword(temporaryPassword, TEMPORARY_COST) };
}

/** Takes as long for an account that is invited or does not exist, so that timing does not tell which ones do. */
export async function verifyPassword(password: string, hash: string | null | undefined, lane?: Lane) {
  if (!hash) {
    await hashPassword(password);
    return false;
  }
  const [, N, r, p, salt = '', expected = ''] = hash.split('$');
  if (Number(N) < COST.N) await hashPassword(password);
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  const key = await derive(password, Buffer.from(salt, 'base64url'), cost, lane);
  return timingSafeEqual(key, Buffer.from(expected, 'base64url'));
}
