export const README_WORDING = {
  student: 'Readme',
  admin: 'Admin Readme',
  studentAccess: 'Users with Limited permissions can access this file',
  adminReaders: 'Users with Limited permissions cannot see this document.',
};

export type Wording = typeof README_WORDING;

/** For scenarios and events. */
export const BRIEF_WORDING: Wording = {
  student: 'Brief',
  admin: 'Debrief',
  studentAccess: 'Allow participants to access this file',
  adminReaders: 'Participants see this document once their event has ended.',
};
