// A link to a finding opens its evidence, and a printed page has nothing folded away.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  target?.closest(".finding")?.querySelector("details")?.setAttribute("open", "");
}

addEventListener("hashchange", unfoldTarget);
unfoldTarget();
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
