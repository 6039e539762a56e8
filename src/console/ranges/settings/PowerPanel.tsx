import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { powerSummary, runningCost, runtimeInFull } from './summaries.ts';

export function PowerPanel({ range: { Systems, Minutes } }: { range: Range }) {
  const summary = powerSummary(Systems);
  const cost = runningCost(Systems);
  return (
    <Panel title="Power">
      <Facts>
        <Fact label="Systems">
          {summary ? (
            <>
              Powered {summary.power} at <Time at={summary.at} />
            </>
          ) : (
            'Did not find system info'
          )}
        </Fact>
        {Minutes !== undefined && <Fact label="Runtime remaining">{runtimeInFull(Minutes)}</Fact>}
        {cost !== undefined && <Fact label="Running cost">${cost} per hour</Fact>}
      </Facts>
    </Panel>
  );
}
