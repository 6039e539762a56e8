import type { ScriptType } from '../../../contract/ranges/systems/entities.ts';

export const SCRIPT_TYPES: Record<ScriptType, string> = { ssh: 'Shell', powershell: 'PowerShell' };
