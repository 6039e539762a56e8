import { List } from '@mantine/core';
import { Notice } from '../../ui/Notice.tsx';

export function LeftOut({ items }: { items: string[] }) {
  if (items.length === 0) return null;
  return (
    <Notice tone="warning" title="Not carried over">
      <List size="sm">
        {items.map((item) => (
          <List.Item key={item}>{item}</List.Item>
        ))}
      </List>
    </Notice>
  );
}
