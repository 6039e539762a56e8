import { SOURCE_LIMITS, type SourceFiles } from '../../../contract/library/range-files/endpoints.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { FilesChooser, pathOf } from '../../ui/FilesChooser.tsx';

export const base64Of = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve((reader.result as string).replace(/^data:[^,]*,?/, '')));
    reader.addEventListener('error', () => reject(new Error(`Could not read ${file.name}`)));
    reader.readAsDataURL(file);
  });

function read(files: File[]): Promise<SourceFiles> {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (files.length > SOURCE_LIMITS.files || bytes > SOURCE_LIMITS.bytes) {
    const limits = `${SOURCE_LIMITS.files} files and ${SOURCE_LIMITS.bytes / MEGABYTE} MB`;
    return Promise.reject(new Error(`Choose at most ${limits}`));
  }
  return Promise.all(files.map(async (file) => ({ Path: pathOf(file), Base64: await base64Of(file) })));
}

/** Takes a YAML file, an archive, or a folder with the scripts that its file names. */
export const SourceChooser = ({ onChoose }: { onChoose: (files: SourceFiles) => void }) => (
  <FilesChooser
    many
    hint="YAML, or a zip or tar.gz of its folder"
    onChoose={(files) => read(files).then(onChoose)}
  />
);
