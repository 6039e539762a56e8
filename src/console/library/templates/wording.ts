export function visibilityInWords(isPublic: boolean, shared: boolean) {
  if (isPublic) return 'Public';
  return shared ? 'Shared' : 'Private';
}
