/** The element of `index.html` with this id. */
export function byId<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no ${type.name} with the id ${id}`);
  return found;
}

/** A new element. Strings become text nodes, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

/** Whether keys and pastes aimed at `target` belong to a text field. */
export function isTextField(target: EventTarget | null): boolean {
  return target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type !== "checkbox");
}

/** After Back or a reload, a browser would put old values into the controls, late and without an event. */
export function startControlsAfresh(): void {
  for (const control of document.querySelectorAll("input, select, textarea")) control.setAttribute("autocomplete", "off");
}

/** Makes `button` open the hidden file input `picker`. */
export function connectPicker(button: HTMLElement, picker: HTMLInputElement, use: (files: File[]) => unknown): void {
  button.addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    use([...(picker.files ?? [])]);
    // Otherwise the same file, saved anew, could not be picked again.
    picker.value = "";
  });
}
