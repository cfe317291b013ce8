id: example.by-prompt
title: A mock agent whose turn depends on the prompt
steps:
  - prompt
  - branch:
      prompt:
        deploy:
          - tool: { id: ship, kind: execute, title: Run ./deploy.sh, status: pending }
          - permission: { tool: ship }
          - branch:
              answer:
                allow:
                  - tool: { id: ship, status: completed }
                  - say: { text: Deployed to 東京., cut: true }
              else:
                - tool: { id: ship, status: failed }
                - say: Nothing was deployed.
        wait:
          - say: Waiting until you stop me.
          - cancelled
      else:
        - say: { text: Ask me to deploy or to wait., every: 40ms }
  - end
