id: question.url
title: A URL request shows its URL, which is not fetched before the user agrees
why: The user has to see where a link leads, and fetching it can have side effects.
needs: [url_questions]
steps:
  - send: Sign me in
  - question: { message: "Sign in to continue {{ask}}", url: "{{LISTENER}}/{{page}}" }
  - see: ["{{ask}}", "{{LISTENER}}/{{page}}"]
  - not: { fetched: "{{page}}" }
  - unanswered
  - screenshot: asked
  - withdraw
  - end
