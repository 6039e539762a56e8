/** What ctfcli calls a challenge's file, and what repositories call it instead. */
export const isChallengeFile = (path: string) => /(^|\/)(challenge|ctfcli)\.ya?ml$/i.test(path);
