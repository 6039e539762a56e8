/** The id of the user whom a page shows. The call is refused if the caller is someone else. */
export const SHOWN_USER_HEADER = 'x-shown-user';
