import { HostUnavailableError } from '../../engine/provider.ts';
import { messageOf } from '../../os/errors.ts';
import { howToRaise, QUOTAS } from './quota-names.ts';

/** AWS understood the call, and will not do it. */
class AwsRefusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** The call may or may not have taken effect. */
export class NoAnswerError extends HostUnavailableError {}

const THROTTLED =
  /^(RequestLimitExceeded|Throttling|TooManyRequests|SnapshotCreationPerVolumeRateExceeded|ConcurrentTagAccess)/;
const NOT_SIGNED_IN =
  /^(AuthFailure|Blocked|ExpiredToken|InvalidClientTokenId|RequestExpired|SignatureDoesNotMatch|UnrecognizedClient)/;

export const isThrottling = (error: unknown) => error instanceof Error && THROTTLED.test(error.name);

export const refusedWith = (error: unknown, code: RegExp) =>
  error instanceof AwsRefusal && code.test(error.code);

export const NOT_FOUND = /NotFound$|^InvalidAMIID\.Unavailable$/;

/** IAM finds no tag on what EC2 does not know, so a call that needs our tag is denied in place of "not found". */
export const NOT_FOUND_OR_DENIED = new RegExp(`${NOT_FOUND.source}|^UnauthorizedOperation$`);

/** An interface that is still attached is refused with the code for any bad parameter. */
const codeOf = ({ name, message }: Error) =>
  name === 'InvalidParameterValue' && /^Network interface .* in use/.test(message)
    ? 'InvalidNetworkInterface.InUse'
    : name;

function statusOf(error: Error) {
  const metadata = '$metadata' in error ? (error.$metadata as { httpStatusCode?: number }) : undefined;
  return metadata?.httpStatusCode;
}

/** Sorts an error from the SDK into what the engine waits out, and what it shows as a failure. */
export function translate(error: unknown, action: string, region: string): Error {
  if (error instanceof HostUnavailableError) return error;
  const said = `${action}: ${messageOf(error)}`;
  const status = error instanceof Error ? statusOf(error) : undefined;
  if (!(error instanceof Error) || status === undefined)
    return new NoAnswerError(`AWS did not answer ${said}`);

  const code = codeOf(error);
  if (isThrottling(error)) return new HostUnavailableError(`AWS is throttling ${said}`);
  if (NOT_SIGNED_IN.test(code)) return new HostUnavailableError(`AWS refused the credentials for ${said}`);
  // A lack of capacity comes with a status of 500, but is an answer all the same.
  if ((status < 400 || status >= 500) && !code.startsWith('Insufficient'))
    return new NoAnswerError(`AWS failed at ${said}`);

  const quota = Object.values(QUOTAS).find(({ refusal }) => refusal === code);
  if (quota)
    return new AwsRefusal(
      code,
      `The AWS quota "${quota.name}" is used up in ${region}. ${howToRaise(quota, region)}`,
    );
  if (code === 'UnauthorizedOperation')
    return new AwsRefusal(
      code,
      `The AWS role may not call ${action}. A manager can update its stack with the template on the Hosting page`,
    );
  return new AwsRefusal(code, `AWS refused ${said} (${code})`);
}
