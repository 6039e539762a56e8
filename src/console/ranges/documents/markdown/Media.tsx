import { IconPhoto, IconPlayerPlayFilled } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { addressOf } from '../queries.ts';
import { useShelf } from '../shelf.ts';
import { decoded, fileNamed, hostOf } from './sources.ts';
import { playerFor } from './videos.ts';
import classes from './Markdown.module.css';

interface ConsentProps {
  kind: 'video' | 'image';
  label: string;
  /** The other site that a click would call. */
  host?: string;
  children: ReactNode;
}

/** Reading a document tells no other site anything, until the reader asks for what that site has. */
function OnClick({ kind, label, host, children }: ConsentProps) {
  const [wanted, setWanted] = useState(false);
  if (wanted) return children;
  return (
    <button type="button" className={classes.placeholder} data-kind={kind} onClick={() => setWanted(true)}>
      {kind === 'video' ? <IconPlayerPlayFilled size={28} /> : <IconPhoto size={16} />}
      <strong>{label}</strong> {host && <span>Loads from {host}</span>}
    </button>
  );
}

const Missing = ({ source }: { source: string }) => (
  <span className={classes.missing}>{decoded(source) || 'This file'} is not available</span>
);

/** A file of these documents, or one on the web. */
function Source({ source, children }: { source: string; children: (url: string) => ReactNode }) {
  const { owner, Documents: files } = useShelf();
  const file = fileNamed(files, source);
  const { data: url, isError } = useQuery({
    queryKey: ['address', file?.ID],
    queryFn: () => addressOf(owner, file?.ID ?? ''),
    enabled: file !== undefined,
    // A new address would start a video again, and an old one has expired: one for as long as it is shown.
    staleTime: 'static',
    gcTime: 0,
  });
  if (hostOf(source)) return children(source);
  if (!file || isError) return <Missing source={source} />;
  return url && children(url);
}

export function Image({ source, alt, title }: { source: string; alt: string; title?: string }) {
  const host = hostOf(source);
  const image = (
    <Source source={source}>
      {(url) => <img src={url} alt={alt} title={title} referrerPolicy="no-referrer" />}
    </Source>
  );
  if (!host) return image;
  return (
    <OnClick key={source} kind="image" label={`Show ${alt || 'image'}`} host={host}>
      {image}
    </OnClick>
  );
}

export function Video({ type, source }: { type: string; source: string }) {
  const player = playerFor(type, source);
  const address = player?.url ?? source;
  return (
    <OnClick key={address} kind="video" label={`Play ${player?.site ?? 'the'} video`} host={hostOf(address)}>
      {player ? (
        <iframe
          title={`${player.site} video`}
          src={player.url}
          className={classes.video}
          sandbox="allow-scripts allow-same-origin allow-presentation allow-popups"
          allow="fullscreen; picture-in-picture"
          referrerPolicy="strict-origin"
        />
      ) : (
        <Source source={source}>
          {/* oxlint-disable-next-line jsx-a11y/media-has-caption -- Captions are up to whoever made the file. */}
          {(url) => <video src={url} className={classes.video} controls autoPlay />}
        </Source>
      )}
    </OnClick>
  );
}
