import type { ComponentProps } from 'react';
import { RangesCrumb } from '../../ranges/lifecycle/RangesCrumb.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Wizard } from '../../ui/Wizard.tsx';

type Props = { title: string } & Pick<ComponentProps<typeof Wizard>, 'form' | 'steps'>;

/** The page around every way of launching a range. */
export function LaunchWizard({ title, ...wizard }: Props) {
  const exit = (
    <ButtonLink to="/labs" variant="default">
      Exit
    </ButtonLink>
  );
  return (
    <>
      <PageHeader parents={<RangesCrumb />} title={title} />
      <Wizard {...wizard} submitLabel="Launch" doneLabel="Launched!" exit={exit} />
    </>
  );
}
