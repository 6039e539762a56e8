// What the server changes in an RDP session: two settings that xrdp needs, and whatever the limits forbid.
import type { Readable } from 'node:stream';
import { hasLimits, type Limits } from '../admission.ts';
import { hasMore, take } from '../bytes.ts';
import { channelDataOf, SEQUENCE, settingsOf, takeElement, takeFrame } from './framing.ts';

const Block = { clientCore: 0xc001, clientChannels: 0xc003, serverChannels: 0x0c03, messageChannel: 0x0c04 };

const CLIPBOARD = 'cliprdr';

/** Clipboard messages, from MS-RDPECLIP. Nothing leaves a system unless the client asks for it. */
const Clip = { dataRequest: 4, dataResponse: 5, fileRequest: 8, fileResponse: 9 };

const [FIRST_CHUNK, LAST_CHUNK, COMPRESSED] = [0x1, 0x2, 0x20_0000];
const [INFO_PACKET, AUTOLOGON] = [0x40, 0x08];

/** The client asks for 16 bits, and then garbles what xrdp sends. */
function askForFullColour(core: Buffer) {
  core.writeUInt16LE(24, 140);
  core.writeUInt16LE(core.readUInt16LE(142) | 0x8, 142);
  core.writeUInt16LE(core.readUInt16LE(144) | 0x2, 144);
}

/** Without the flag, xrdp ignores the password and shows a sign-in box. */
function askForAutologon(info: Buffer) {
  if (info.readUInt16LE() & INFO_PACKET) info.writeUInt32LE(info.readUInt32LE(8) | AUTOLOGON, 8);
}

const channelNames = (block: Buffer | undefined) =>
  Array.from({ length: block ? Math.floor((block.length - 8) / 12) : 0 }, (_, index) =>
    String(block?.toString('latin1', 8 + index * 12, 16 + index * 12).split('\0')[0]),
  );

/** Says of each chunk on the clipboard's channel whether it may pass. Later chunks follow their first. */
function clipboardGate({ disableCopy, disablePaste, disableFileTransfer }: Limits) {
  const blocked = new Set([
    ...(disableCopy ? [Clip.dataRequest, Clip.fileRequest] : []),
    ...(disablePaste ? [Clip.dataResponse, Clip.fileResponse] : []),
    ...(disableFileTransfer ? [Clip.fileRequest, Clip.fileResponse] : []),
  ]);
  let open = false;
  return (chunk: Buffer) => {
    const flags = chunk.readUInt32LE(4);
    if (flags & FIRST_CHUNK) open = !(flags & COMPRESSED) && !blocked.has(chunk.readUInt16LE(8));
    const passes = open;
    if (flags & LAST_CHUNK) open = false;
    return passes;
  };
}

/** For `join`, from the start of TLS on. A system opens its clipboard only once somebody has signed in. */
export function rdpFilters(limits: Limits, onSignedIn: () => void) {
  /** Known once the client has sent its settings. The system answers with their ids, in the same order. */
  let names: string[] | undefined;
  let clipboard: number | undefined;
  const unfiltered = new Set<number | undefined>();
  const clipboardAllows = clipboardGate(limits);

  function noteChannels(settings: Map<number, Buffer>, asked: string[]) {
    const ids = settings.get(Block.serverChannels);
    if (asked.includes(CLIPBOARD)) clipboard = ids?.readUInt16LE(8 + asked.indexOf(CLIPBOARD) * 2);
    // The protocol's own two. Any other could carry a drive or a printer, so limits close them all.
    unfiltered.add(ids?.readUInt16LE(4)).add(settings.get(Block.messageChannel)?.readUInt16LE(4));
  }

  async function* toFar(client: Readable) {
    let start = await take(client, 2);
    // Network Level Authentication comes first, where the system wants it.
    for (; start[0] === SEQUENCE; start = await take(client, 2)) yield await takeElement(client, start);

    const connect = await takeFrame(client, start);
    const settings = settingsOf(connect);
    const core = settings.get(Block.clientCore);
    if (core) askForFullColour(core);
    names = channelNames(settings.get(Block.clientChannels));
    yield connect;

    let introduced = false;
    while (await hasMore(client)) {
      const frame = await takeFrame(client, await take(client, 2));
      const sent = channelDataOf(frame);
      if (sent && !introduced) askForAutologon(sent.data);
      introduced ||= sent !== undefined;
      if (!sent || !hasLimits(limits) || unfiltered.has(sent.channel)) yield frame;
      else if (sent.channel === clipboard && clipboardAllows(sent.data)) yield frame;
    }
  }

  async function* toNear(system: Readable) {
    // The two take turns until the client's settings are answered.
    while ((await hasMore(system)) && !names) yield await take(system, system.readableLength);
    const response = await takeFrame(system, await take(system, 2));
    noteChannels(settingsOf(response), names ?? []);
    yield response;

    while (await hasMore(system)) {
      const frame = await takeFrame(system, await take(system, 2));
      yield frame;
      if (clipboard === undefined || channelDataOf(frame)?.channel !== clipboard) continue;
      onSignedIn();
      break;
    }
    while (await hasMore(system)) yield await take(system, system.readableLength);
  }

  return { toFar, toNear };
}
