import { NativeSelect } from '@mantine/core';
import { rangePermission, type RangePermission } from '../../../contract/access.ts';

export const levels = {
  view: { label: 'Viewing', detail: 'Every system, app and document. Can start, stop and snapshot.' },
  edit: { label: 'Editing', detail: 'Can also change, share, revert and delete the range.' },
  limited: { label: 'Limited', detail: 'Only Attacker systems and apps, and Student documents.' },
} satisfies Record<RangePermission, object>;

export const levelChoices = Object.entries(levels).map(([value, level]) => ({ value, ...level }));

interface Props {
  label: string;
  value: RangePermission;
  onChange: (permission: RangePermission) => void;
}

export const PermissionSelect = ({ label, value, onChange }: Props) => (
  <NativeSelect
    size="xs"
    w={120}
    aria-label={label}
    data={levelChoices.map((choice) => ({ value: choice.value, label: choice.label }))}
    value={value}
    onChange={(event) => onChange(rangePermission.parse(event.currentTarget.value))}
  />
);
