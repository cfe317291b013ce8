fragments:
  # Submits the form, unless the last answer already submitted it.
  submit-answers:
    - either: [[answered: result], [click: { ui: submit }]]

  # A UI may show every question at once, advance automatically, or wait for Next.
  go-to-option:
    params: { option: null }
    steps:
      - either: [[present: "{{option}}"], [click: { ui: next }, present: "{{option}}"]]

  go-to-field:
    params: { field: null }
    steps:
      - either: [[present: { field: "{{field}}" }], [click: { ui: next }, present: { field: "{{field}}" }]]
