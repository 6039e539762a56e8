import { z } from 'zod';
import { onRange, onSystem, signedIn } from '../../access.ts';
import { terminalMessage } from '../../connect/terminals/entities.ts';
import { get, post } from '../../endpoint.ts';
import { id, name, paging } from '../../fields.ts';
import { started } from '../operations/entities.ts';
import { image, system, systemType } from './entities.ts';

export const systemIdentity = z.object({ VpcId: id, InstanceId: id });

export const NO_IMAGE = 'You need to choose an operating system';
const NO_TYPE = 'You need to choose a system type';
const NO_SUBNET = 'You need to choose a subnet';

export const getImages = post('getimages', {
  summary: 'Images and system types. With ImageId, or VpcId and InstanceId, also the least disk size',
  access: signedIn,
  audit: false,
  input: z.object({ VpcId: id.optional(), ImageId: id.optional(), InstanceId: id.optional() }),
  output: z.object({
    Images: z.array(image),
    VmOnly: z.boolean().describe('The organisation may run no containers, so none is listed'),
    Emulates: z.boolean().optional().describe('Virtual machines run without KVM here. Absent until known'),
    systemTypes: z.array(systemType),
    Types: z.array(z.string()).describe('The ids of `systemTypes`'),
    Pricing: z.record(z.string(), z.number()).describe('Price per hour by type, for the types that have one'),
    PriceNote: z.string().optional().describe('Where the prices come from'),
    ImageId: z.string().optional(),
    DiskSize: z.number().optional(),
  }),
});

export const findSystems = get('systems', {
  summary: 'Systems that the caller may open, in any range, those of the newest range first',
  access: signedIn,
  input: z.object({
    search: paging().search.describe(
      "Words of a system's name, hostname or address. Further words may be of its range's name",
    ),
    pageSize: paging().pageSize,
  }),
  output: z.object({
    Systems: z.array(
      system
        .pick({ InstanceId: true, Name: true, Hostname: true, State: true, LastChange: true })
        .extend({ Addresses: z.array(z.string()), VpcId: z.string(), RangeName: z.string() }),
    ),
  }),
});

export const addSystem = post('lab/systems/add', {
  summary: 'Add a system to a range and start it',
  access: onRange('canEdit'),
  input: z.object({
    VpcId: id,
    Name: name('System must have a name'),
    Hostname: z.string().trim().max(255).optional().describe('Made from the name when empty'),
    ImageId: z.string(NO_IMAGE).max(64).optional(),
    ImageAmi: z
      .string()
      .trim()
      .max(1000)
      .optional()
      .describe('Instead of ImageId: an AMI, or on this machine an OCI image reference'),
    Type: z.string(NO_TYPE).min(1, NO_TYPE).max(64),
    DiskSize: z.number('Disk size is invalid').optional().describe('GB'),
    SubnetId: z.string(NO_SUBNET).min(1, NO_SUBNET).max(64),
    IpAddress: z.string().trim().max(64).optional().describe("The subnet's lowest free address when empty"),
    Attacker: z.boolean().default(false).describe('Whether users with Limited permission reach it'),
  }),
  output: started.extend({ InstanceId: z.string() }),
});

export const deleteSystem = post('lab/systems/delete', {
  summary: 'Delete a system and its disk',
  access: onSystem('canEdit'),
  input: systemIdentity,
  output: started,
});

export const execCommand = post('lab/systems/exec', {
  summary: "Run a command over SSH as the console's user",
  access: onSystem('canAccess'),
  input: systemIdentity.extend({
    Command: z.string().min(1, 'Enter a command').max(65_536),
    Timeout: z.int().min(1).max(3600).default(120).describe('Seconds'),
  }),
  output: z.object({
    ExitCode: z.number().describe('128 plus the signal for a killed command, and 124 after a time-out'),
    Stdout: z.string(),
    Stderr: z.string(),
    Truncated: z.boolean().describe('Whether output beyond 1 MiB a stream was dropped'),
    TimedOut: z.boolean(),
  }),
});

export const openConsole = post('lab/systems/console', {
  summary: "Check that a system's console can open, and give the address of its page",
  access: onSystem('canAccess'),
  audit: false,
  input: systemIdentity,
  output: z.object({ url: z.string().describe('`/console/{VpcId}/{InstanceId}`') }),
});

const cells = z.coerce.number<number>().int().min(1).max(1000);

/** A text frame from the browser. Keystrokes travel as binary frames. */
export const terminalRequest = z.discriminatedUnion('type', [
  z.object({ type: z.literal('resize'), cols: cells, rows: cells }),
  // The server stops reading from the system while too much output is unacknowledged.
  z.object({ type: z.literal('ack'), bytes: z.int().min(0) }),
]);
export type TerminalRequest = z.infer<typeof terminalRequest>;

export const openTerminal = get('lab/systems/terminal', {
  summary: 'A WebSocket to a shell. Binary frames carry its input and output, text frames carry JSON',
  access: onSystem('canAccess'),
  input: systemIdentity.extend({ cols: cells.default(80), rows: cells.default(24) }),
  output: terminalMessage,
});
