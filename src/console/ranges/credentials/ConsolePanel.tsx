import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { saveCredentials } from '../../../contract/ranges/systems/settings.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { Locked } from '../../ui/Locked.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { editProblem } from '../systems/change-problem.ts';
import { toEntry, valuesOf } from './entry.ts';
import { ConsoleFields, LoginFields } from './EntryFields.tsx';

export function ConsolePanel({ range, system }: { range: Range; system: System }) {
  const form = useEditForm(saveCredentials, {
    always: ['VpcId', 'InstanceId', 'Console'],
    stored: { Console: valuesOf(system.Guacamole) },
    toInput: ({ Console }) => ({
      VpcId: range.VpcId,
      InstanceId: system.InstanceId,
      Console: toEntry(Console),
    }),
    failure: 'Failed to save changes',
    success: `Saved the console credentials of ${system.Name}`,
  });
  const values = form.values.Console;
  const input: Parameters<typeof LoginFields>[0]['input'] = (field, options) =>
    form.getInputProps(`Console.${field}`, options);

  return (
    <Panel
      title="Console"
      description="Connect signs in with this. The account must already exist in the system."
    >
      <Locked reason={editProblem(range, system)}>
        <Form form={form} submitLabel="Save">
          <LoginFields values={values} input={input} />
          <ConsoleFields values={values} input={input} />
        </Form>
      </Locked>
    </Panel>
  );
}
