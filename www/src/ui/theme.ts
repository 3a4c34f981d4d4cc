import { byId } from "./dom";

const storageKey = "tapwright-theme";

/** The page follows the system's theme until the user picks the other one. */
export function mountTheme(): void {
  const button = byId("theme", HTMLButtonElement);
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
  let choice = withStorage((storage) => storage.getItem(storageKey));

  const show = () => {
    document.documentElement.style.colorScheme = choice ?? "";
    button.ariaPressed = String((choice ?? systemTheme()) === "dark");
  };
  button.addEventListener("click", () => {
    const next = (choice ?? systemTheme()) === "dark" ? "light" : "dark";
    choice = next === systemTheme() ? null : next;
    withStorage((storage) => (choice ? storage.setItem(storageKey, choice) : storage.removeItem(storageKey)));
    show();
  });
  systemIsDark.addEventListener("change", show);
  show();
}

/** A browser that blocks cookies throws on `localStorage`; the choice then lasts for this visit. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
