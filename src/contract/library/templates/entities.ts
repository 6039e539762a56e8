import { z } from 'zod';
import { epochMs, type Problem } from '../../fields.ts';
import { resources } from '../../ranges/lifecycle/entities.ts';
import { scriptParameter } from '../../ranges/scripts/entities.ts';
import { scriptType } from '../../ranges/systems/entities.ts';

const templateState = z.enum(['pending', 'copying', 'ready', 'failed']);
export type TemplateState = z.infer<typeof templateState>;

const names = z.array(z.string());

const abilities = z.object({ canEdit: z.boolean() });

export const templateSummary = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  date: z.string().describe('When its newest version was made, in ISO 8601'),
  timestamp: epochMs,
  public: z.boolean(),
  shared: z.boolean().describe("With the organisation's creators"),
  pending: z.boolean(),
  state: templateState,
  failure: z.string().optional(),
  version: z.number().optional().describe('The newest that can be launched'),
  usedBy: z
    .array(z.string())
    .describe('What keeps it from being deleted. Empty unless the caller may edit it'),
  abilities,
});
export type TemplateSummary = z.infer<typeof templateSummary>;

const templateSystem = z.object({
  Name: z.string(),
  Hostname: z.string(),
  OS: z.string(),
  Type: z.string(),
  DiskSize: z.number().describe('GB'),
  IpAddress: z.string(),
  Cost: z.number().optional().describe('Per hour. Absent when the type has no price'),
  AdminBox: z.boolean(),
  Attacker: z.boolean(),
  LaunchScript: z
    .object({
      Type: scriptType,
      After: z.array(z.string()).describe('Hostnames'),
      Builds: z.boolean().describe('Its set-up runs, because the template has no saved disk of it'),
      Personalises: z.boolean().describe('Its launch script runs'),
    })
    .optional()
    .describe('Absent when no script runs at launch'),
  LaunchPlaybooks: z.array(z.string()).describe('The names of those that run at launch'),
});
export type TemplateSystem = z.infer<typeof templateSystem>;

const templateVersion = z.object({
  Version: z.number(),
  CreateDate: epochMs,
  Pending: z.boolean(),
  Failure: z.string().optional(),
  Bytes: z.number().describe('The storage that it added'),
});
export type TemplateVersion = z.infer<typeof templateVersion>;

export const template = z.object({
  Id: z.string(),
  Name: z.string(),
  Description: z.string(),
  State: templateState,
  Failure: z.string().optional(),
  Version: z.number().optional().describe('The newest that can be launched, which the other fields describe'),
  Versions: z.array(templateVersion).describe('Newest first'),
  VpcCidr: z.string().optional(),
  Subnets: z.array(z.object({ Name: z.string(), CidrBlock: z.string() })),
  Systems: z.array(templateSystem),
  LaunchScriptParams: z.array(scriptParameter),
  resources,
  Locked: z.boolean().describe('Its ranges are Legacy ranges'),
  Own: z.boolean(),
  Shared: z.boolean().describe("With the organisation's creators"),
  IsPublic: z.boolean(),
  SharedWith: z
    .array(
      z.object({ email: z.string(), failed: z.boolean().optional().describe('The copy could not be made') }),
    )
    .describe('Empty unless the caller may edit it'),
  Reveals: z
    .object({
      Logins: names,
      Parameters: names,
      PlaybookVariables: names,
      Scripts: names.describe('Systems'),
      Disks: names.describe('Systems'),
    })
    .describe('What may be secret, and goes to whoever can launch it'),
  abilities,
});
export type Template = z.infer<typeof template>;

const notReady = {
  pending: 'This template is still being made',
  copying: 'Template sharing in progress',
  failed: 'This template could not be made',
};

export const launchProblem = (state: TemplateState): Problem =>
  state === 'ready' ? undefined : notReady[state];

const USES_NAMED = 5;

export function deleteProblem(isPublic: boolean, usedBy: string[]): Problem {
  if (isPublic) return 'Public templates cannot be deleted. Make it private first';
  if (usedBy.length === 0) return undefined;
  const more = usedBy.length > USES_NAMED ? [`${usedBy.length - USES_NAMED} more`] : [];
  const users = new Intl.ListFormat('en-GB').format([...usedBy.slice(0, USES_NAMED), ...more]);
  return `This template is used by ${users}. It can be deleted once nothing uses it`;
}

export function versionDeleteProblem(
  { Version, Pending }: Pick<TemplateVersion, 'Version' | 'Pending'>,
  all: Pick<TemplateVersion, 'Version' | 'Pending' | 'Failure'>[],
): Problem {
  if (Pending) return 'This version is still being made';
  const others = all.filter((other) => other.Version !== Version && !other.Pending && !other.Failure);
  return others.length > 0 ? undefined : 'A template keeps at least one version that can be launched';
}
