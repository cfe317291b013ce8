id: question.single
title: The agent receives the chosen value of a single-choice question
why: The agent acts on the option's value, not on its label.
needs: [questions]
steps:
  - send: Deploy it
  - question:
      message: Where should it run {{ask}}?
      fields:
        region:
          title: Region
          required: true
          options:
            - { value: us-1, title: "America {{us}}", description: Closest to most users }
            - { value: eu-2, title: "Europe {{eu}}", description: Keeps the data at home }
  - see: "{{ask}}"
  - screenshot: asked
  - click: "{{eu}}"
  - use: submit-answers
  - answered: { with: accept, content: { region: eu-2 } }
  - end
