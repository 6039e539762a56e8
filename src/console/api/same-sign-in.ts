import { useEffect } from 'react';
import { abandonUnsavedWork } from '../ui/unsaved-work.ts';

/** The tabs of a browser share one cookie, so a sign-in in any of them is a sign-in in all. */
export function reloadAsNewUser() {
  abandonUnsavedWork();
  location.reload();
}

/** Tells the browser's other tabs who is signed in, and reloads this one when they name someone else. */
export function useSameSignIn(userId: string) {
  useEffect(() => {
    const tabs = new BroadcastChannel('signed-in');
    tabs.addEventListener('message', ({ data }) => data !== userId && reloadAsNewUser());
    tabs.postMessage(userId);
    return () => tabs.close();
  }, [userId]);
}
