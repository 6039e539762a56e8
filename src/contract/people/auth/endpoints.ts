import { z } from 'zod';
import { anyone, globalAbilities, signedIn } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { name, nothing } from '../../fields.ts';
import { pausable } from '../../installation/operator/paused.ts';
import { passwordProblem } from './passwords.ts';

/** Addresses are trimmed and compared without case. */
export const email = z
  .string('Enter a valid email address')
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'Enter a valid email address');

export const newPassword = z
  .string()
  .max(1024)
  .superRefine((password, context) => {
    const message = passwordProblem(password);
    if (message) context.addIssue({ code: 'custom', message });
  });

export const signInOutcome = z.object({
  outcome: z
    .enum(['authenticated', 'totpRequired', 'newPasswordRequired'])
    .describe('Until `authenticated`, the token opens only the next step'),
  token: z.string().describe('For `Authorization: Bearer`. A browser gets it as an HttpOnly cookie too'),
});

const platform = {
  Platform: z.enum(['own', 'parent']).describe('With `parent`, users and their names are managed elsewhere'),
  PlatformName: z.string().optional().describe("The parent platform's name"),
  immersivePlatformUrl: z.string().optional().describe("The parent platform's address"),
};

export const getSignInOptions = get('auth/options', {
  summary: 'What the sign-in page should offer',
  access: anyone,
  input: nothing,
  output: z.object({
    setupRequired: z.boolean().describe('No account exists yet'),
    sendsMail: z.boolean().describe('Without mail, reset codes come from a manager'),
    signUp: z.boolean(),
    termsUrl: z.string().optional(),
    privacyUrl: z.string().optional(),
    singleSignOn: z.string().optional().describe("The OpenID Connect provider's name, if there is one"),
    ...platform,
  }),
});

export const createFirstOperator = post('auth/setup', {
  summary: 'Create the first account, with the one-time link (`/setup#token`) that the server printed',
  access: anyone,
  input: z.object({
    token: z.string().max(200),
    name: name('Enter your name'),
    email,
    password: newPassword,
  }),
  output: signInOutcome,
});

export const signIn = post('auth/signin', {
  summary: 'Sign in with a password',
  access: anyone,
  input: z.object({ email, password: z.string().min(1, 'Enter your password').max(1024) }),
  output: signInOutcome,
});

export const signOut = post('auth/signout', {
  summary: 'End this sign-in',
  access: signedIn,
  input: nothing,
  output: nothing,
});

export const product = z.enum(['community', 'pro', 'enterprise']);
export type Product = z.infer<typeof product>;

export const getUserInfo = get('staticuserinfo', {
  summary: 'Who is signed in, and what they may do',
  access: signedIn,
  input: nothing,
  output: z.object({
    Profile: z.object({
      UserId: z.string(),
      Email: z.string(),
      Name: z.string(),
      Events: z.array(z.string()).describe('The ids of the events that they take part in'),
      labs: z.array(z.string()).describe('The ids of the ranges that they were given a permission on'),
    }),
    Customer: z.object({ Name: z.string(), product, hasResourceLimits: z.boolean() }),
    ...platform,
    Users: z
      .array(z.object({ UserId: z.string(), Email: z.string() }))
      .describe('Those who launched a range that the caller can view. GET users lists everyone'),
    Features: z.object({ ansiblePlaybooks: z.boolean(), suggestedLabs: z.boolean() }),
    Limits: z.object({ CertLimit: z.number().describe('How many VPN configs a user may have in a range') }),
    KnowledgeBaseUrl: z
      .string()
      .optional()
      .describe('Where the sidebar leads in place of the built-in manual'),
    HostingSetup: z.object({ Hosting: z.boolean().describe('Whether some hosting is ready') }),
    Paused: z.array(pausable).optional().describe('What a restore has paused, for managers'),
    AWS: z
      .object({ AccountId: z.string(), StackId: z.string().optional() })
      .optional()
      .describe('The connected account, for those who may connect one'),
    abilities: globalAbilities,
  }),
});
