import type { ScriptParameter } from '../../../contract/ranges/scripts/entities.ts';
import { versionOf } from '../../../engine/desired.ts';
import { openValues, sealValues, type Secrets } from '../../platform/secrets.ts';

interface Stored {
  sealedVariables?: string | null;
  variableNotes?: Record<string, string>;
}

export function presentParameters(secrets: Secrets, stored: Stored): ScriptParameter[] {
  const notes = new Map(Object.entries(stored.variableNotes ?? {}));
  return Object.entries(openValues(secrets, stored.sealedVariables))
    .map(([Name, Value]) => ({ Name, Value, Description: notes.get(Name) ?? '' }))
    .toSorted((a, b) => a.Name.localeCompare(b.Name));
}

export function parameterFields(secrets: Secrets, stored: Stored) {
  const parameters = presentParameters(secrets, stored);
  return { LaunchScriptParams: parameters, LaunchScriptParamsVersion: versionOf(parameters) };
}

export const parameterColumns = (secrets: Secrets, parameters: ScriptParameter[]) => ({
  sealedVariables:
    sealValues(secrets, Object.fromEntries(parameters.map(({ Name, Value }) => [Name, Value]))) ?? null,
  variableNotes: JSON.stringify(
    Object.fromEntries(parameters.map(({ Name, Description }) => [Name, Description])),
  ),
});
