id: stream.unicode
title: Text in any script is shown intact, even when a write ends inside a multi-byte character
why: A pipe can split its data at any byte, and most languages need more than ASCII.
steps:
  - send: Greet everyone
  - say: "Greetings {{start}} "
  - say: { chunks: ["東京の天気 ", "👩‍💻 🎉 "], cut: true }
  - say: { chunks: ["مرحبا بالعالم ", "שלום ", "naïve café ", "{{stop}}"] }
  - end
  - see: "{{stop}}"
  - see: { text: "{{start}} 東京の天気 👩‍💻 🎉 مرحبا بالعالم שלום naïve café {{stop}}", exact: true }
