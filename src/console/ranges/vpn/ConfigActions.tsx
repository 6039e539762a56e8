import { IconDownload, IconTrash } from '@tabler/icons-react';
import {
  downloadVpnConfig,
  type ListedVpnConfig,
  revokeVpnConfig,
} from '../../../contract/ranges/vpn/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { fileStem, saveFile } from '../../ui/download.ts';
import { useRange } from '../lifecycle/queries.ts';

export function ConfigActions({
  config: { UUID, CustName, Owner, Connection },
}: {
  config: ListedVpnConfig;
}) {
  const { VpcId: vpcId, VPNConfigs: own } = useRange();
  const isOwn = own.some((config) => config.UUID === UUID);
  const download = useAction(downloadVpnConfig, {
    failure: 'Failed to download VPN config',
    onSuccess: ({ config }) => saveFile(`${fileStem(CustName)}.ovpn`, atob(config)),
  });
  const revoke = useAction(revokeVpnConfig, {
    failure: 'Failed to revoke VPN config',
    success: `Revoked the VPN config ${CustName}`,
  });
  const ask = () =>
    confirm({
      title: `Revoke ${CustName}?`,
      message: `${isOwn ? 'Your' : `${Owner.Name}'s`} file stops working for good${Connection ? ', and its connection is dropped' : ''}.`,
      confirmLabel: 'Revoke',
      danger: true,
      onConfirm: () => revoke.mutateAsync({ vpcId, UUID }),
    });

  return (
    <>
      <IconButton
        label={`Download ${CustName}`}
        icon={IconDownload}
        disabledReason={isOwn ? undefined : 'Only its owner can download it'}
        loading={download.isPending}
        onClick={() => download.mutate({ vpcId, UUID })}
      />
      <IconButton label={`Revoke ${CustName}`} icon={IconTrash} onClick={ask} />
    </>
  );
}
