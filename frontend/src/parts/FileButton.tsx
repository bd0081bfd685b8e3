import { Icon } from "./Icon";

interface Props {
  label: string;
  accept?: string;
  onFile: (file: File) => void;
}

export function FileInput({ label, accept, onFile }: Props) {
  return (
    <input
      class="visually-hidden"
      type="file"
      aria-label={label}
      accept={accept}
      onChange={({ currentTarget: input }) => {
        if (input.files?.[0]) onFile(input.files[0]);
        // So that the same file can be chosen again once it has been corrected.
        input.value = "";
      }}
    />
  );
}

export function FileButton(props: Props) {
  return (
    <label class="button small file-button">
      <Icon name="upload" /> {props.label}
      <FileInput {...props} />
    </label>
  );
}
