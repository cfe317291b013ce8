// Makes the bundled panel violate each rule of examples/design.

const sheet = new CSSStyleSheet();
sheet.replaceSync(`
  .permission { display: flex; flex-direction: column-reverse; padding: 16px; }
  .decision { height: 32px; }
  .question { width: 90%; }
`);
document.adoptedStyleSheets.push(sheet);

// Sends the queued prompt a second time, with a new idempotency key.
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (text) {
  send.call(this, text);
  if (text.includes("Restart")) send.call(this, JSON.stringify({ ...JSON.parse(text), key: crypto.randomUUID() }));
};
