import { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import { techniqueId } from '../../../contract/exercises/flags/entities.ts';
import type { Technique } from '../../../contract/exercises/flags/techniques.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Content } from '../../platform/files/store.ts';
import { inMemory } from '../../platform/files/text.ts';
import { COMMON_TECHNIQUES } from './common.ts';

const MAX_BUNDLE_BYTES = 128 * MEGABYTE;
const MAX_TECHNIQUES = 10_000;

const bundle = z.object({ objects: z.array(z.unknown()) });

const currentTechnique = z.object({
  type: z.literal('attack-pattern'),
  name: z.string().max(200),
  revoked: z.literal(false).optional(),
  x_mitre_deprecated: z.literal(false).optional(),
  kill_chain_phases: z.array(z.object({ phase_name: z.string().regex(/^[\w-]{1,64}$/) })).catch([]),
  external_references: z.array(z.object({ source_name: z.string(), external_id: z.string().optional() })),
});

export type ImportedTechnique = Technique & { Tactics: string[] };

const notStix = () => new ApiError('invalid_input', 'That is not a STIX bundle with ATT&CK techniques');

async function jsonOf(content: Content): Promise<unknown> {
  const bytes = await inMemory(content, MAX_BUNDLE_BYTES);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw notStix();
  }
}

/** The techniques of an ATT&CK bundle that are neither revoked nor deprecated. */
export async function readStix(content: Content): Promise<ImportedTechnique[]> {
  const found = new Map<string, ImportedTechnique>();
  for (const object of bundle.safeParse(await jsonOf(content)).data?.objects ?? []) {
    const { data } = currentTechnique.safeParse(object);
    const reference = data?.external_references.find(({ source_name }) =>
      /^mitre-(\w+-)?attack$/.test(source_name),
    );
    const id = techniqueId.safeParse(reference?.external_id).data;
    if (!data || !id) continue;
    const Tactics = [...new Set(data.kill_chain_phases.map((phase) => phase.phase_name))];
    found.set(id, { Id: id, Name: data.name.replaceAll('\0', '').toWellFormed(), Tactics });
  }
  if (found.size === 0 || found.size > MAX_TECHNIQUES) throw notStix();
  return [...found.values()];
}

// Tactics from MITRE ATT&CK® for Enterprise. © The MITRE Corporation.
/** The matrix's columns in order, each with its techniques among those that ship with the product. */
const COMMON_TACTICS = {
  reconnaissance: 'T1592 T1595',
  'resource-development': '',
  'initial-access': 'T1078 T1133 T1189 T1190 T1195 T1566',
  execution: 'T1047 T1053 T1059 T1203 T1204',
  persistence: 'T1053 T1078 T1098 T1112 T1133 T1136 T1505 T1543 T1546 T1547 T1574',
  'privilege-escalation': 'T1053 T1055 T1068 T1078 T1098 T1134 T1543 T1546 T1547 T1548 T1574 T1611',
  'defense-evasion': 'T1027 T1036 T1055 T1070 T1078 T1112 T1134 T1140 T1218 T1548 T1550 T1564 T1574',
  'credential-access': 'T1003 T1040 T1056 T1110 T1552 T1555 T1557 T1558',
  discovery: 'T1007 T1016 T1018 T1033 T1040 T1046 T1049 T1057 T1069 T1082 T1083 T1087 T1135',
  'lateral-movement': 'T1021 T1210 T1550 T1570',
  collection: 'T1005 T1039 T1056 T1074 T1213 T1557 T1560',
  'command-and-control': 'T1071 T1090 T1105 T1571 T1572',
  exfiltration: 'T1041 T1048 T1567',
  impact: 'T1485 T1486 T1489 T1490 T1491',
};

export const TACTIC_ORDER = Object.keys(COMMON_TACTICS);

/** Looks techniques up in the operator's import, then in the shipped list. A sub-technique has its parent's tactics. */
export async function techniqueFinder(db: Db) {
  const imported = await db.selectFrom('attackTechniques').selectAll().execute();
  return (id: string) => {
    const row = imported.find((each) => each.id === id);
    const shipped = Object.entries(COMMON_TACTICS).filter(([, ids]) => ids.includes(id.slice(0, 5)));
    return {
      name: row?.name ?? COMMON_TECHNIQUES.find(({ Id }) => Id === id)?.Name ?? '',
      tactics: row?.tactics.length ? row.tactics : shipped.map(([tactic]) => tactic),
    };
  };
}
