import { IconTrash } from '@tabler/icons-react';
import { deleteImage } from '../../../contract/ranges/images/custom.ts';
import type { Image } from '../../../contract/ranges/systems/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';

export function DeleteImageButton({ image, onDeleted }: { image: Image; onDeleted: () => void }) {
  const remove = useAction(deleteImage, {
    failure: 'Failed to delete image',
    success: `Deleted ${image.Name}`,
    onSuccess: onDeleted,
  });
  return (
    <ActionButton
      size="xs"
      w="fit-content"
      icon={IconTrash}
      disabledReason={
        image.Custom?.canDelete ? undefined : "Only an image's maker and the managers may delete it"
      }
      onClick={() =>
        confirm({
          title: `Delete the image ${image.Name}?`,
          message: 'Nobody can add systems from it any more. Those that were made from it are not affected.',
          confirmLabel: 'Delete',
          danger: true,
          onConfirm: () => remove.mutateAsync({ ImageId: image.Id }),
        })
      }
    >
      Delete this image
    </ActionButton>
  );
}
