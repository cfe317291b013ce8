# The page clears the draft and focuses another field immediately after the driver reads the draft or `activeElement`.
steps:
  - send: Begin
  - end
  - script: |
      window.stealAfter = (owner, name, kind) => {
        const composer = document.querySelector("textarea");
        const cell = document.body.appendChild(document.createElement("textarea"));
        const native = (kind, name) => Object.getOwnPropertyDescriptor(kind.prototype, name);
        const draft = () => native(HTMLTextAreaElement, "value").get.call(composer);
        const steal = () => {
          delete owner[name];
          composer.value = "";
          cell.focus();
          window.stolen = name;
        };
        const get = () => (draft() && queueMicrotask(steal), native(kind, name).get.call(owner));
        return Object.defineProperty(owner, name, { configurable: true, get });
      }
  - script: stealAfter(document.querySelector("textarea"), "value", HTMLTextAreaElement)
  - send: Go on
  - script: stolen === "value"
  - end
  - script: stealAfter(document, "activeElement", Document)
  - send: And on
  - script: stolen === "activeElement" && [...document.querySelectorAll("textarea")].every(({ value }) => !value)
  - end
