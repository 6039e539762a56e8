import { EMULATION_NOTICE, type SystemKind } from '../../../contract/ranges/systems/virtual-machines.ts';
import { Notice } from '../../ui/Notice.tsx';

export const KIND_NAMES: Record<SystemKind, string> = { container: 'Container', vm: 'Virtual machine' };

export const EmulationNotice = () => <Notice tone="warning">{EMULATION_NOTICE}</Notice>;
