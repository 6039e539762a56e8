import type { Template } from '../../../contract/library/templates/entities.ts';
import { counted } from '../../../contract/text.ts';
import { sizeInWords } from '../../ranges/lifecycle/wording.ts';
import { runningCost } from '../../ranges/settings/summaries.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';

/** What one range launched from a template is, and takes. */
export function TemplateFacts({ template }: { template: Template }) {
  const { Systems, Subnets, resources, VpcCidr } = template;
  const cost = runningCost(Systems);
  return (
    <Facts>
      <Fact label="Version">{template.Version}</Fact>
      {VpcCidr && (
        <Fact label="Network">
          <Copyable>{VpcCidr}</Copyable>
        </Fact>
      )}
      <Fact label="Holds">
        {counted(Systems.filter(({ AdminBox }) => !AdminBox).length, 'system')} ·{' '}
        {counted(Subnets.length, 'subnet')}
      </Fact>
      <Fact label="Resources">{sizeInWords(resources.vCPU.usage, resources.RAM.usage)}</Fact>
      {cost !== undefined && <Fact label="Running cost">${cost} per hour</Fact>}
      {template.Locked && <Fact label="Locked">Launches Legacy ranges</Fact>}
    </Facts>
  );
}
