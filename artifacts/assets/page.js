// The theme switch, the filter, links to checks, and copying a command. The page can be read without any of them.

document.getElementById("theme")?.addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

const filter = document.querySelector("form");
const checks = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".check")]);

function applyFilter() {
  const formData = new FormData(filter ?? undefined);
  const words = String(formData.get("query")).toLowerCase().split(/\s+/);
  const standing = formData.get("standing");
  for (const check of checks) {
    const text = check.querySelector("summary")?.textContent.toLowerCase() ?? "";
    check.hidden =
      Boolean(standing && check.dataset.standing !== standing) || !words.every((word) => text.includes(word));
  }
  const visibleCount = checks.filter((check) => !check.hidden).length;
  document
    .getElementById("matches")
    ?.replaceChildren(visibleCount < checks.length ? `${visibleCount} of ${checks.length} shown` : "");
}

filter?.addEventListener("input", applyFilter);
filter?.addEventListener("submit", (event) => event.preventDefault());
addEventListener("keydown", (event) => {
  const search = filter?.querySelector("input");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});

function openLinkedCheck() {
  const check = checks.find((check) => check.matches(":target") || `#${check.id}` === location.hash);
  if (!check) return;
  if (check.hidden) {
    filter?.reset();
    applyFilter();
  }
  check.open = true;
  check.scrollIntoView();
}

addEventListener("hashchange", openLinkedCheck);
openLinkedCheck();

for (const command of document.querySelectorAll(".command")) {
  const [code, button] = command.children;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}
