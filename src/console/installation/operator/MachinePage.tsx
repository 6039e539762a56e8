import { SimpleGrid, Stack, Textarea } from '@mantine/core';
import { useSuspenseQuery } from '@tanstack/react-query';
import {
  allowedNetworkProblem,
  setEgressAllowed,
  setLocalPrices,
} from '../../../contract/installation/operator/endpoints.ts';
import type { SystemType } from '../../../contract/ranges/systems/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { NumberField, numberOrBlank, type Typed } from '../../ui/NumberField.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { installationQuery } from './queries.ts';

const priceProblem = (typed: Typed) =>
  setLocalPrices.input.shape.Prices.element.shape.Price.optional().safeParse(numberOrBlank(typed)).error
    ?.issues[0]?.message;

function Prices({ types }: { types: SystemType[] }) {
  const form = useEditForm(setLocalPrices, {
    always: ['Prices'],
    stored: Object.fromEntries(types.map(({ Price }, index): [number, Typed] => [index, Price ?? ''])),
    toInput: (prices) => ({
      Prices: types.flatMap(({ Id }, index) => {
        const Price = numberOrBlank(prices[index] ?? '');
        return Price === undefined ? [] : { TypeName: Id, Price };
      }),
    }),
    validate: (prices) =>
      Object.fromEntries(Object.entries(prices).map(([index, typed]) => [index, priceProblem(typed)])),
    failure: 'Failed to save prices',
    success: 'Saved prices',
  });
  return (
    <Panel title="Prices" description="Per hour. Cost is shown for the systems whose type has a price.">
      <Form form={form} submitLabel="Save prices">
        <SimpleGrid cols={{ base: 2, md: 4 }}>
          {types.map(({ Id, vCPU, RAM }, index) => (
            <NumberField
              key={Id}
              label={Id}
              description={`${vCPU} vCPU, ${RAM} GB RAM`}
              placeholder="No price"
              {...form.getInputProps(String(index))}
            />
          ))}
        </SimpleGrid>
      </Form>
    </Panel>
  );
}

const networksIn = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

function Egress({ allowed, on }: { allowed: string[]; on: boolean }) {
  const form = useEditForm(setEgressAllowed, {
    always: ['Allowed'],
    stored: { Allowed: allowed.join('\n') },
    toInput: ({ Allowed }) => ({ Allowed: networksIn(Allowed) }),
    validate: ({ Allowed }) => ({ Allowed: networksIn(Allowed).map(allowedNetworkProblem).find(Boolean) }),
    failure: 'Failed to save the allow-list',
    success: 'Saved the allow-list',
  });
  return (
    <Panel
      title="Egress allow-list"
      description="Ranges reach the public internet and none of your own networks, apart from those listed here."
    >
      <Form form={form} submitLabel="Save allow-list">
        {!on && (
          <Notice tone="neutral">
            The server runs with TILTYARD_EGRESS=off, so no range has any way out.
          </Notice>
        )}
        <Textarea
          label="Addresses and networks"
          description="One on each line. Everyone in every range can attack what you list."
          placeholder={'192.168.10.5\n172.20.0.0/24'}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          autosize
          minRows={4}
          spellCheck={false}
          {...form.getInputProps('Allowed')}
        />
      </Form>
    </Panel>
  );
}

export function MachinePage() {
  const { LocalTypes, EgressAllowed, EgressOn } = useSuspenseQuery(installationQuery).data;
  return (
    <Stack maw="var(--form-width)">
      <Prices types={LocalTypes} />
      <Egress allowed={EgressAllowed} on={EgressOn} />
    </Stack>
  );
}
