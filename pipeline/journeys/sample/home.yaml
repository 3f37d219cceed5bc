summary: The home page loads
priority: P1
tags: [smoke]
routes: ["/"]
steps:
  - verify the page loads
