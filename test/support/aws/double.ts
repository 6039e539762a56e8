// A stand-in for AWS. This half faces the SDK: permissions, throttling, faults, and machines that answer.
// The half that knows EC2's objects is in `strict/`, inside moto.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { createServer as createListener, type Server } from 'node:net';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import { packagePath } from '../../../src/os/package-root.ts';
import { surroundings } from '../../../src/providers/aws/surroundings.ts';
import { freePort } from '../scratch.ts';
import type { Guests, TrueInstance } from './guests.ts';
import { permits, type Subject } from './iam.ts';
import { startMoto } from './moto.ts';
import { paperGuests } from './paper-guests.ts';
import { consoleOutput, passwordData, quotaValue, refusal, type Reply } from './replies.ts';

const REGION = 'us-east-1';
const CREDENTIALS = { accessKeyId: 'testing', secretAccessKey: 'testing' };
const THROTTLE_EVERY = 23;

/** After these, guests may have something to do. */
const MOVES_GUESTS =
  /^(Run|Start|Stop|Terminate)Instances$|^(At|De)tachNetworkInterface$|^AssociateDhcpOptions$/;

export interface Call {
  service: string;
  action: string;
  parameters: Record<string, string>;
  region: string;
  accessKey: string;
}

/** `error`: it is not done. `lost`: it is done, and the answer never comes. `twice`: it arrives twice. Or a refusal. */
export type Fault = 'error' | 'lost' | 'twice' | { refuse: string };

/** An account and a region. Left out, they are those of `access`. */
type Place = { region?: string; account?: string; accessKey?: string };

function parse({ headers }: IncomingMessage, body: string): Call {
  const [, accessKey = '', region = '', service = ''] =
    /Credential=([^/]+)\/\d+\/([^/]+)\/([^/]+)/.exec(headers.authorization ?? '') ?? [];
  const target = headers['x-amz-target']?.toString().split('.')[1];
  const parameters = target ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
  return { service, action: target ?? parameters.Action, parameters, region, accessKey };
}

const isOfTheRole = ({ service }: Call) => service === 'ec2' || service === 'servicequotas';

/** The double is quick, and the public addresses that moto invents belong to strangers. Gives the same as a Node option. */
function replaceSurroundings(port: number) {
  const own = {
    pollMs: 10,
    settleMs: 300,
    watchMs: 1000,
    publicResolvers: ['192.0.2.53'],
    adminBoxes: { within: '127.0.0.0/8', port },
  };
  Object.assign(surroundings, own);
  const built = pathToFileURL(packagePath('dist/providers/aws/surroundings.js')).href;
  const script = `import { surroundings } from '${built}'; Object.assign(surroundings, ${JSON.stringify(own)});`;
  return `--import=data:text/javascript;base64,${btoa(script)}`;
}

export async function startAwsDouble<G extends Guests = ReturnType<typeof paperGuests>>(
  guests = paperGuests() as Guests as G,
) {
  const moto = await startMoto();
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const instancesByPlace = new Map<string, TrueInstance[]>();
  const everyInstance = () => [
    ...new Map([...instancesByPlace.values()].flat().map((each) => [each.id, each])).values(),
  ];
  const listeners = new Map<string, Server>();
  const asked = new Set<string>();
  const oneAtATime = pLimit(1);

  async function control<T>(order: string, more: object) {
    const body = JSON.stringify({ do: order, region: REGION, ...more });
    const response = await fetch(`${moto.url}/control`, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as T;
  }

  async function syncGuests(place: Place) {
    const instances = await control<TrueInstance[]>('instances', place);
    // Each session of a role has a key of its own, so places are told apart by their account.
    instancesByPlace.set(await control<string>('place', place), instances);
    for (const { publicAddress: address } of instances) {
      if (!address || listeners.has(address)) continue;
      const listener = createListener({ noDelay: true }, (socket) => {
        socket.on('error', () => {});
        guests.answer(everyInstance().find((each) => each.publicAddress === address)?.id ?? '', socket);
      });
      listeners.set(address, listener);
      await once(listener.listen(port, address).unref(), 'listening');
    }
    await guests.sync(everyInstance());
  }

  async function halt(instanceId: string, reason: string) {
    await control('halt', { instance_id: instanceId, reason });
    await syncGuests({});
  }
  guests.watch?.(oneAtATime, (instanceId) => halt(instanceId, 'Client.InstanceInitiatedShutdown'));

  /** A console and a password are empty when first asked for. */
  const askedBefore = ({ action, parameters }: Call) =>
    asked.size === asked.add(`${action} ${parameters.InstanceId}`).size;

  async function isPermitted({ service, action, parameters, region, accessKey }: Call) {
    const namesNothing = service !== 'ec2' || action.startsWith('Describe');
    const named = namesNothing ? [] : await control<Subject[]>('named', { region, accessKey, parameters });
    if (permits(`${service}:${action}`, named, parameters)) return true;
    await control('denied', { region, accessKey, ids: named.map(({ id }) => id) });
    return false;
  }

  async function perform(call: Call, request: IncomingMessage, body: string): Promise<Reply> {
    const { service, action, parameters, region, accessKey } = call;
    const id = parameters.InstanceId ?? '';
    if (isOfTheRole(call) && !(await isPermitted(call)))
      return refusal(service, 403, 'UnauthorizedOperation');
    if (service === 'servicequotas')
      return quotaValue(action, parameters.QuotaCode ?? '', await control('quotas', { region, accessKey }));
    if (action === 'GetConsoleOutput') return consoleOutput(askedBefore(call) ? guests.consoleOf(id) : '');
    if (action === 'GetPasswordData') {
      const instance = everyInstance().find((each) => each.id === id && each.windows);
      return passwordData(id, askedBefore(call) ? instance?.publicKey : undefined);
    }

    const { authorization = '', 'content-type': type = '', 'x-moto-account-id': account } = request.headers;
    const headers = {
      authorization,
      'content-type': type,
      ...(account && { 'x-moto-account-id': String(account) }),
    };
    const response = await fetch(moto.url, { method: 'POST', headers, body });
    const reply = { status: response.status, body: await response.text() };
    if (response.status >= 500) throw new Error(`moto broke on ${action}: ${reply.body}`);
    if (response.ok && MOVES_GUESTS.test(action)) await oneAtATime(() => syncGuests({ region, accessKey }));
    if (response.ok && action === 'CreateImage') await guests.saveImage?.(id, /ami-\w+/.exec(reply.body)![0]);
    return reply;
  }

  async function handle(request: IncomingMessage): Promise<Reply | undefined> {
    const body = await text(request);
    const call = parse(request, body);
    const { service } = call;
    if (!isOfTheRole(call)) return perform(call, request, body);

    if (double.calls.push(call) % THROTTLE_EVERY === 0)
      return service === 'ec2'
        ? refusal(service, 503, 'RequestLimitExceeded')
        : refusal(service, 400, 'TooManyRequestsException');

    const fault = double.faultOf?.(call);
    if (fault === 'error') return refusal(service, 500, 'InternalError');
    if (typeof fault === 'object') return refusal(service, 400, fault.refuse);
    if (fault) await perform(call, request, body);
    return fault === 'lost' ? undefined : perform(call, request, body);
  }

  const front = createServer((request, response) => {
    handle(request)
      .catch((error: unknown) => {
        console.error('The AWS double failed', error);
        return refusal('ec2', 400, 'TheDoubleFailed');
      })
      .then(
        (reply) =>
          reply &&
          response.writeHead(reply.status, { 'content-type': reply.type ?? 'text/xml' }).end(reply.body),
      )
      .then((sent) => sent ?? response.destroy(), console.error);
  });
  await once(front.listen(port, '127.0.0.1'), 'listening');

  const double = {
    guests,
    access: { region: REGION, endpoint, credentials: CREDENTIALS },
    /** For a test's own set-up: no role stands in the way there, and no guest follows. */
    unguarded: { region: REGION, endpoint: moto.url, credentials: CREDENTIALS },
    /** For a program that finds its own credentials. */
    env: {
      NODE_OPTIONS: replaceSurroundings(port),
      AWS_ENDPOINT_URL: endpoint,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: 'true',
    },
    calls: [] as Call[],
    faultOf: undefined as ((call: Call) => Fault | undefined) | undefined,

    inventory: (place: Place = {}) =>
      control<{ kind: string; id: string; tags: Record<string, string> }[]>('inventory', place),
    instances: (place: Place = {}) => control<TrueInstance[]>('instances', place),
    setQuotas: (
      values: Partial<Record<'vpcs' | 'gateways' | 'addresses' | 'vcpus' | 'rules', number>>,
      place: Place = {},
    ) => control('quotas', { ...place, ...values }),
    /** Stops an instance unasked, with this reason. */
    halt: (instanceId: string, reason: string) => oneAtATime(() => halt(instanceId, reason)),
    /** Ends an instance for good, as someone in the AWS console would. */
    terminate: (instanceId: string, place: Place = {}) =>
      oneAtATime(() =>
        control('terminate', { ...place, instance_id: instanceId }).then(() => syncGuests(place)),
      ),

    async stop() {
      front.close().closeAllConnections();
      for (const listener of listeners.values()) listener.close();
      await guests.stop?.();
      await moto.stop();
    },
  };
  return double;
}

export type AwsDouble = Awaited<ReturnType<typeof startAwsDouble<ReturnType<typeof paperGuests>>>>;
