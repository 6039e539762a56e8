import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { Rows } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { appColumns } from './columns.tsx';

/** A participant's apps, on their event's page. */
export function AppsPanel({ range }: { range: Range }) {
  if (range.LabApps.length === 0) return null;
  return (
    <Panel title="Your applications" description="Each opens in a tab of its own" flush>
      <Rows
        wraps
        label="Applications"
        columns={appColumns(range)}
        rows={range.LabApps}
        rowKey={({ Id }) => Id}
      />
    </Panel>
  );
}
