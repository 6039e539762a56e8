import { Button, TextInput } from '@mantine/core';
import { updateOwnName } from '../../../contract/people/auth/account.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { useUser } from '../../api/user.ts';
import { openDialog } from '../../ui/dialog.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Form } from '../../ui/Form.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { productNames } from './products.ts';

function NameForm({ close }: { close: () => void }) {
  const form = useEditForm(updateOwnName, {
    always: ['name'],
    stored: { name: useUser().Profile.Name },
    toInput: (values) => values,
    failure: 'Failed to update name',
    onSuccess: close,
  });
  return (
    <Form form={form} submitLabel="Save">
      <TextInput data-autofocus label="Name" autoComplete="name" {...form.getInputProps('name')} />
    </Form>
  );
}

export function ProfilePanel() {
  const { Profile, Customer, Platform, PlatformName } = useUser();
  const edit = () => openDialog({ title: 'Edit name', content: (close) => <NameForm close={close} /> });

  return (
    <Panel
      title="Profile"
      description={Platform === 'parent' && `Your name and email come from ${PlatformName}.`}
      actions={
        Platform === 'own' && (
          <Button variant="default" onClick={edit}>
            Edit name
          </Button>
        )
      }
    >
      <Facts>
        <Fact label="Name">{Profile.Name}</Fact>
        <Fact label="Email">{Profile.Email}</Fact>
        <Fact label="Product">{productNames[Customer.product]}</Fact>
      </Facts>
    </Panel>
  );
}
