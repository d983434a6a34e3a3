// A rendered page as markup, with what its shadow roots show put in their places.
// The markup in an iframe's `policytopicsContent` takes the place of that iframe.
() => {
  // In a document without a window, copies of custom elements run no code.
  const inert = document.implementation.createHTMLDocument("");
  const unseen = new Set(["script", "style", "noscript", "template"]);

  function shown(node) {
    if (node.shadowRoot) return node.shadowRoot.childNodes;
    const assigned = node.localName === "slot" ? node.assignedNodes({ flatten: true }) : [];
    return assigned.length ? assigned : node.childNodes;
  }

  function copy(node) {
    if (node.policytopicsContent) {
      const holder = inert.createElement("div");
      holder.innerHTML = node.policytopicsContent;
      return holder;
    }
    const twin = node.localName === "slot" ? inert.createElement("span") : inert.importNode(node, false);
    if (node.localName === "a" && node.protocol?.startsWith("http") && !node.getAttribute("href").startsWith("#")) {
      twin.setAttribute("href", node.href);
    }
    for (const child of shown(node)) {
      if (!unseen.has(child.localName)) twin.append(copy(child));
    }
    return twin;
  }

  window.scrollTo(0, document.documentElement.scrollHeight);
  const root = copy(document.documentElement);
  return { html: root.outerHTML, characters: root.textContent.replace(/\s+/g, " ").length };
}
