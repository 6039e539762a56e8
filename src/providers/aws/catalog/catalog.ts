import type { Image as Ec2Image } from '@aws-sdk/client-ec2';
import type { Image, SystemType } from '../../../contract/ranges/systems/entities.ts';
import { packagesOf, type Platform, STOCK_IMAGES, type StockImage } from './stock-images.ts';
import { INSTANCE_TYPES, PRICE_NOTE } from './types.ts';

/** What a system boots from in one region. */
export interface Ami {
  id: string;
  name: string;
  platform: Platform;
  /** The account that the publisher made for signing in. Unknown for a custom Linux AMI. */
  user: string | undefined;
  rootDevice: string;
  /** Where it has further EBS volumes. */
  otherDevices: string[];
  /** The least disk it needs. */
  diskGb: number;
  /** Debian packages to install at the first boot. */
  packages: string[];
}

/** DescribeImages in one account and region, with every page read. */
type FindImages = (query: {
  Owners?: string[];
  Filters: { Name: string; Values: string[] }[];
}) => Promise<Ec2Image[]>;

export interface Catalog {
  types: readonly SystemType[];
  priceNote: string;
  images: readonly Image[];
  adminBox: { imageId: string; os: string; type: string };
  /** `imageId` is a stock image's id, or an AMI's own. Throws, with the reason, when it cannot be launched. */
  resolve(imageId: string, find: FindImages): Promise<Ami>;
}

function amiOf(image: Ec2Image, stock?: StockImage): Ami {
  const { ImageId: id = '', Name: name = id, RootDeviceName: rootDevice = '/dev/sda1' } = image;
  const root = image.BlockDeviceMappings?.find(({ DeviceName }) => DeviceName === rootDevice);
  const others = image.BlockDeviceMappings?.filter((each) => each.Ebs && each !== root) ?? [];
  // The API answers in lower case, whatever its schema says.
  const platform = stock?.platform ?? (image.Platform?.toLowerCase() === 'windows' ? 'windows' : 'linux');
  return {
    id,
    name,
    platform,
    user: platform === 'windows' ? 'Administrator' : stock?.user,
    rootDevice,
    otherDevices: others.flatMap(({ DeviceName }) => DeviceName ?? []),
    diskGb: root?.Ebs?.VolumeSize ?? stock?.diskGb ?? 8,
    packages: stock ? packagesOf(stock) : [],
  };
}

async function newestOf(stock: StockImage, find: FindImages) {
  const found = await find({
    Owners: [stock.owner],
    Filters: [
      { Name: 'name', Values: [stock.namePattern] },
      { Name: 'state', Values: ['available'] },
    ],
  });
  const [newest] = found.toSorted((a, b) => (b.CreationDate ?? '').localeCompare(a.CreationDate ?? ''));
  if (!newest) throw new Error(`The publisher of ${stock.name} offers no AMI of it in this region`);
  return amiOf(newest, stock);
}

/** Why none of the catalog's types could boot it, if none could. */
function whyUnfit(image: Ec2Image) {
  if (image.State !== 'available') return `It is ${image.State ?? 'not available'}`;
  if (image.Architecture !== 'x86_64')
    return `It is for ${image.Architecture}, and the system types are x86_64`;
  if (image.VirtualizationType !== 'hvm') return 'It is paravirtual, and the system types need HVM';
  if (image.RootDeviceType !== 'ebs') return 'Its disk is not on EBS, so it could not be stopped or saved';
  if (image.EnaSupport === false) return 'It lacks the ENA network driver, which the system types need';
  return undefined;
}

async function customAmi(id: string, find: FindImages) {
  // As a filter, since asking by id makes an error of an unknown one.
  const [image] = await find({ Filters: [{ Name: 'image-id', Values: [id] }] });
  if (!image)
    throw new Error('This account sees no such AMI in this region. An AMI id holds in one region only');
  const unfit = whyUnfit(image);
  if (unfit) throw new Error(unfit);
  return amiOf(image);
}

export const catalog: Catalog = {
  types: INSTANCE_TYPES,
  priceNote: PRICE_NOTE,
  images: STOCK_IMAGES.map(({ id, name, category, description, diskGb, recipes }) => ({
    Id: id,
    Name: name,
    Category: category,
    Description: description,
    DiskSize: diskGb,
    Kind: 'vm',
    Pending: false,
    FetchesTools: recipes !== undefined,
  })),
  adminBox: { imageId: 'debian', os: 'Debian 12', type: 't3.micro' },

  resolve(imageId, find) {
    const stock = STOCK_IMAGES.find(({ id }) => id === imageId);
    return stock ? newestOf(stock, find) : customAmi(imageId, find);
  },
};
