id: stream.grows
title: The reply grows while the agent writes it
why: If a reply appears only when it is complete, the user sees no progress.
groups: [core]
steps:
  - send: Tell me how the build works
  - say:
      every: 80ms
      chunks:
        - "The build {{one}} "
        - "reads the manifest {{two}}, "
        - "fetches packages {{three}} "
        - "and compiles them {{four}}. "
        - "Then it links {{five}} "
        - "the program {{six}}.\n\n"
  - see: "{{one}}"
  - say:
      every: 80ms
      chunks:
        - "The tests {{seven}} "
        - "run next {{eight}}, "
        - "each in a process {{nine}} "
        - "of its own {{ten}}. "
        - "A report {{eleven}} "
        - "is written last {{twelve}}.\n\n"
  - see: "{{seven}}"
  - end
  - see: ["{{one}}", "{{twelve}}"]
