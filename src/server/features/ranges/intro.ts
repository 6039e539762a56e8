import { rejectProblems } from '../../../contract/errors.ts';
import { introDomainProblem } from '../../../contract/network/validation.ts';
import { packagePath } from '../../../os/package-root.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { folderOnDisk } from '../range-files/folder.ts';
import { readRangeFile, stockBlueprintOf } from '../range-files/read.ts';

export async function introRange(secrets: Secrets, givenDomain = '') {
  const domain = givenDomain.trim().toLowerCase();
  rejectProblems({ 'Variables.domain_name': introDomainProblem(domain) });
  const folder = await folderOnDisk(packagePath('examples/intro'), 'range');
  const plan = readRangeFile(folder, { domain_name: domain });
  const { name, description, readmes } = plan;
  return { name, description, readmes, blueprint: stockBlueprintOf(secrets, plan) };
}
