import { useQuery, useSuspenseQuery } from '@tanstack/react-query';
import type { AwsAccount } from '../../../contract/hosts/aws/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { hostingQuery } from '../hosting/queries.ts';
import { AccountPanel, RegionsForm } from './AccountPanel.tsx';
import { ConnectPanel } from './ConnectPanel.tsx';
import { awsQuery } from './queries.ts';
import { SweepPanel } from './SweepPanel.tsx';
import { WaitingPanel } from './WaitingPanel.tsx';

const launch = (
  <ButtonLink to="/launch" size="xs" variant="default">
    Launch a range
  </ButtonLink>
);

/** An account is stored for good, but counts as connected only while AWS lets us use each of its regions. */
function Connection({ account: { Regions } }: { account: AwsAccount }) {
  const { Hosts } = useSuspenseQuery(hostingQuery).data;
  const down = Hosts.filter(({ Kind, Ready }) => Kind === 'aws' && !Ready);
  if (down.length === 0) {
    return (
      <Notice tone="success" title="Connected!" action={launch}>
        The launch screens now offer {Regions.join(', ')}.
      </Notice>
    );
  }
  return down.map(({ Id, Name, Problem }) => (
    <Notice key={Id} tone="warning" title={`${Name} cannot be used now`}>
      {Problem}
    </Notice>
  ));
}

/** The account, or the step that its set-up has reached. */
export const AwsSection = () => (
  <Loaded query={useQuery(awsQuery)} failure="Failed to load the AWS account">
    {({ Account, Setup }) => {
      if (!Account) return Setup ? <WaitingPanel setup={Setup} /> : <ConnectPanel />;
      return (
        <>
          <Connection account={Account} />
          <AccountPanel account={Account}>
            <RegionsForm account={Account} />
          </AccountPanel>
          <SweepPanel accountId={Account.AccountId} />
        </>
      );
    }}
  </Loaded>
);
