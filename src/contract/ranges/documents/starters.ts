export const STARTER_MARKDOWN = `# Readme

Nothing has been written here yet.

This page is for what people need to know before they start: the story, the goal, and where to begin.
`;

export const STARTER_DEBRIEF = `# Debrief

Nothing has been written here yet.

Participants get this page when the event ends. It is for how each task is solved, and what to learn from it.
`;

/** A debrief begins as one of these or as a copy of the brief, and stays so until someone writes it. */
export const isWrittenDebrief = (debrief: string, brief: string) =>
  !['', STARTER_MARKDOWN, STARTER_DEBRIEF, brief].some((text) => text.trim() === debrief.trim());
