import type { ComponentProps } from 'react';
import type { HostChoices } from '../../../contract/hosts/hosting.ts';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { isWorthAsking, placementInWords } from './wording.ts';

type Props = { choices: HostChoices | undefined } & Pick<
  ComponentProps<typeof ChoiceCards>,
  'value' | 'onChange' | 'error'
>;

/** An empty value leaves the choice to the server, whose default shows as chosen. */
export function HostChoice({ choices, value, ...input }: Props) {
  if (!choices || !(isWorthAsking(choices) || input.error)) return null;
  const chosen = choices.Hosts.find(({ Id }) => Id === (value || choices.Default));
  return (
    <>
      <ChoiceCards
        label="Host"
        choices={choices.Hosts.map((host) => ({
          value: host.Id,
          label: host.Name,
          detail: placementInWords(host),
          disabled: host.Problem !== undefined,
        }))}
        value={chosen?.Id}
        {...input}
      />
      {chosen?.Disks === 'rebuilt' && (
        <Notice tone="warning" title="The template's disks cannot come along">
          Each system starts from its stock image and runs its launch script. Whatever was changed by hand
          before the template was made will be missing.
        </Notice>
      )}
    </>
  );
}
