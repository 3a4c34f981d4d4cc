// The dialog that offers other models, and states the size of a download before it starts.

import { effect } from "@preact/signals-core";
import { pickedDirectory } from "../directory";
import { downloadModel, offer, openModel, removeDownload, useDownload, type Offer } from "../models/choice";
import { looseFiles, modelFolder } from "../models/folder";
import { hubModel } from "../models/hub";
import { byId, connectPicker } from "../ui/dom";
import { showNotices, type Notice } from "../ui/notice";
import { count } from "../ui/text";

export function mountModelDialog(): void {
  const dialog = byId("model-dialog", HTMLDialogElement);
  const close = byId("close-model-dialog", HTMLButtonElement);
  const choice = (id: string, choose: (offered: Offer) => Promise<void>) => {
    const button = byId(id, HTMLButtonElement);
    button.addEventListener("click", () => {
      if (offer.value) void choose(offer.value);
    });
    return button;
  };
  const download = choice("download-model", downloadModel);
  const use = choice("use-download", useDownload);
  // Not to the button that takes its place, where a second press would start the download again.
  const remove = choice("remove-download", (offered) => removeDownload(offered).then(() => close.focus()));

  connectPicker(byId("open-model-folder", HTMLElement), byId("model-folder", HTMLInputElement), (files) => {
    void openModel(modelFolder(pickedDirectory(files)));
  });
  connectPicker(byId("open-model-files", HTMLElement), byId("model-files", HTMLInputElement), (files) => {
    void openModel(looseFiles(files));
  });
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    // The event comes late, and the next offer may be on show by then.
    if (!dialog.open) offer.value = null;
  });

  effect(() => {
    const now = offer.value;
    if (!now) {
      dialog.close();
      return;
    }
    const size = `${count(Math.ceil(now.size / 1e6))} MB`;
    byId("hub-terms", HTMLElement).textContent = now.stored
      ? "It is stored in this browser, so nothing is downloaded."
      : `The download is about ${size}, from huggingface.co. It is then kept in this browser.`;
    byId("download-size", HTMLElement).textContent = `Download ${size}`;
    download.hidden = now.stored;
    use.hidden = remove.hidden = !now.stored;
    showNotices(byId("model-dialog-notices", HTMLElement), cautions(now));
    if (!dialog.open) dialog.showModal();
  });
}

function cautions({ size, adapter }: Offer): Notice[] {
  const other = adapter?.trainedOn?.toLowerCase().includes(hubModel.name.toLowerCase()) ? undefined : adapter?.trainedOn;
  const texts = [
    size > hubModel.size && "The hub's files are larger than was stated, so nothing has been downloaded yet.",
    adapter && "An adapter needs the model that it was trained on. Download it, or choose its folder.",
    other && `This one was trained on “${other}”, which may not be ${hubModel.name}.`,
  ];
  return texts.map((text) => ({ kind: "warning", text: typeof text === "string" ? text : null }));
}
