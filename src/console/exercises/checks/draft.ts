import {
  type Check,
  DEFAULT_INTERVAL_SECONDS,
  DEFAULT_TIMEOUT_SECONDS,
} from '../../../contract/exercises/checks/entities.ts';

/** It has the fields of every type, so that trying another type loses nothing. The schema drops the rest. */
const BLANK = {
  Type: 'http' as Check['Type'],
  System: '',
  Interval: DEFAULT_INTERVAL_SECONDS,
  Timeout: DEFAULT_TIMEOUT_SECONDS,
  Port: 80,
  Tls: false,
  Path: '/',
  Status: 200,
  Contains: '',
  Lacks: '',
  ScriptType: 'SSH' as 'SSH' | 'PowerShell',
  Script: '',
};

export type CheckDraft = typeof BLANK;

export const checkDraftOf = (check: Check | undefined): CheckDraft => ({ ...BLANK, ...check });
