- name: desktop-width-only
  breaks: layout.narrow
  bug: The chat has a minimum width, so a phone scrolls sideways.
  css: "main { min-width: 640px }"

- name: grey-on-black
  breaks: layout.contrast
  bug: A grey that was chosen for the light theme is used in the dark one too.
  css: ".markdown, .tool > summary { color: #55575c }"
