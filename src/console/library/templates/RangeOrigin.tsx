import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useUser } from '../../api/user.ts';
import { Fact } from '../../ui/Facts.tsx';
import { TextLink } from '../../ui/links.tsx';

/** Where a range came from, if that is a template. */
export function RangeOrigin({ range }: { range: Range }) {
  const { Template, TemplateName, TemplateVersion } = range.LaunchInfo;
  const { canViewRangeTemplates } = useUser().abilities;
  if (!TemplateName) return null;
  const label = `${TemplateName}, version ${TemplateVersion}`;
  return (
    <Fact label="Template">
      {Template && canViewRangeTemplates ? (
        <TextLink to="/templates/$templateId" params={{ templateId: Template }}>
          {label}
        </TextLink>
      ) : (
        label
      )}
    </Fact>
  );
}
