id: design.question
title: The question panel is as wide as the composer
needs: [questions]
fragments:
  lined-up:
    - measure:
        of: { css: .question }
        same_width: { css: .composer }
        aligned: { with: { css: .composer }, edges: [left, right] }
        within: { of: { css: .composer }, px: 12 }
steps:
  - send: Release it
  - question:
      message: Where should it ship?
      fields:
        region: { title: Region, options: [Europe, Asia] }
  - part: { name: desktop, steps: [use: lined-up, screenshot: desktop] }
  - viewport: { width: 390, height: 844 }
  - part: { name: phone, steps: [use: lined-up, screenshot: phone] }
  - withdraw
  - end
