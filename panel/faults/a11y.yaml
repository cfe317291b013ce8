- name: pointer-only-choices
  breaks: a11y.keyboard
  bug: The keyboard cannot reach a request's choices.
  patches:
    - { file: permission.js, find: "const heading =", replace: "for (const optionButton of optionButtons) optionButton.tabIndex = -1; const heading =" }

- name: silent-to-screen-readers
  breaks: a11y.live
  bug: Neither the reply nor a request is in a live region.
  patches:
    - { file: transcript.js, find: 'role: "log", ariaLive: "polite", ', replace: "" }
    - { file: requests.js, find: ', ariaLive: "assertive"', replace: "" }
