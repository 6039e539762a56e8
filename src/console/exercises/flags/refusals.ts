import { ApiError } from '../../../contract/errors.ts';

/** The form shows a refusal of these fields beside them, so it needs no toast. */
const SHOWN = /^flags\.\d+\.(Name|Value|CorrectAnswers|Prerequisites)$/;

export const isAboutAFlag = (error: Error) =>
  error instanceof ApiError && Object.keys(error.fields ?? {}).some((field) => SHOWN.test(field));
