# Where the app runs. Every test opens this page first.
base_url: BASE_URL

# Pages of Next.js, SvelteKit, React Router, Remix, Nuxt and Astro are found through their imports.
# For other files, map a glob to its routes:
# routes:
#   "templates/cart/**": ["/cart"]

# Changed files that can break no page:
# ignore: ["**/*.md", ".github/**"]

# Sign in once for the whole run:
# auth:
#   steps:
#     - navigate to /login
#     - fill the "Email" field with {{env.TEST_EMAIL}}
#     - fill the "Password" field with {{env.TEST_PASSWORD}}
#     - click the "Sign in" button
#   verify: the text "Sign out" is shown

# Plain steps need no model. For the others, set ANTHROPIC_API_KEY or choose a provider:
# llm:
#   provider: openai
