# Model-written prompts, each with the skills of the corpus that are for its job (good) or of some use (fair).
# Model-labelled from shuffled descriptions. Every other prompt, from the first, is for tuning.
tests pass locally but fail in CI:
  fair: [skillsbench/analyze-ci, skillsbench/testing-python]
this query takes 30 seconds:
  good: [wshobson-agents/sql-optimization-patterns]
  fair: [anthropics-knowledge-work-plugins/sql-queries, anthropics-knowledge-work-plugins/write-query, skillsbench/sql-query]
the page is slow to load:
  good: [github-awesome-copilot/chrome-devtools]
  fair: [github-awesome-copilot/sql-optimization, wshobson-agents/python-performance-optimization, wshobson-agents/sql-optimization-patterns]
write a commit message:
  good: [github-awesome-copilot/commit-message-storyteller, github-awesome-copilot/conventional-commit, github-awesome-copilot/git-commit]
  fair: [github-awesome-copilot/gitmoji, github-awesome-copilot/make-repo-contribution]
my branch has merge conflicts:
  fair: [wshobson-agents/git-advanced-workflows]
pods keep restarting:
  fair: [wshobson-agents/k8s-manifest-generator]
add dark mode:
  fair: [wshobson-agents/tailwind-design-system, wshobson-agents/visual-design-foundations]
we leaked an API key: {}
make this work on phones: {}
the lambda keeps timing out:
  good: [github-awesome-copilot/aws-resource-health-diagnose]
  fair: [github-awesome-copilot/aws-resource-query]
memory keeps growing in prod:
  fair: [anthropics-knowledge-work-plugins/debug]
set up linting for this repo:
  fair: [wshobson-agents/python-code-style, wshobson-agents/shellcheck-configuration]
write release notes:
  good: [wshobson-agents/changelog-automation]
  fair: [github-awesome-copilot/github-release]
split this pdf into pages:
  good: [github-awesome-copilot/pdftk-server, skillsbench/pdf]
turn these notes into slides:
  good: [wshobson-agents/pptx-deck-context]
  fair: [composiohq-awesome-claude-skills/googleslides-automation, googleworkspace-cli/gws-slides, googleworkspace-cli/recipe-create-presentation, k-dense-ai-claude-scientific-skills/scientific-slides, wshobson-agents/pptx-slide-specification]
clean up this csv:
  fair: [skillsbench/xlsx]
draft a reply to this angry customer:
  good: [anthropics-knowledge-work-plugins/draft-response, anthropics-knowledge-work-plugins/handle-complaint]
  fair: [anthropics-knowledge-work-plugins/ticket-deflector, github-awesome-copilot/email-drafter]
what should we charge for this:
  good: [anthropics-knowledge-work-plugins/price-check]
  fair: [anthropics-knowledge-work-plugins/margin-analyzer]
our AWS bill doubled:
  good: [github-awesome-copilot/aws-cost-optimize, wshobson-agents/cost-optimization]
  fair: [github-awesome-copilot/aws-resource-query]
login is broken on safari:
  fair: [github-awesome-copilot/webapp-testing, wshobson-agents/auth-implementation-patterns, wshobson-agents/debugging-strategies]
add pagination to the endpoint:
  good: [wshobson-agents/api-design-principles]
write a readme:
  good: [anthropics-knowledge-work-plugins/documentation, github-awesome-copilot/create-readme]
  fair: [github-awesome-copilot/readme-blueprint-generator]
upgrade to the latest react:
  good: [wshobson-agents/react-modernization]
  fair: [github-awesome-copilot/react-audit-grep-patterns, github-awesome-copilot/react18-batching-patterns, github-awesome-copilot/react18-dep-compatibility, github-awesome-copilot/react18-enzyme-to-rtl, github-awesome-copilot/react18-lifecycle-patterns, github-awesome-copilot/react19-concurrent-patterns, wshobson-agents/dependency-upgrade]
convert this to typescript:
  fair: [wshobson-agents/typescript-advanced-types]
the site is down: {}
find out which commit broke it:
  fair: [anthropics-knowledge-work-plugins/debug]
add retries to the http client:
  fair: [wshobson-agents/python-resilience]
this function is too long:
  good: [github-awesome-copilot/refactor]
generate fake data for the tests: {}
screen readers can't use our form:
  good: [wshobson-agents/accessibility-compliance, wshobson-agents/screen-reader-testing]
  fair: [anthropics-knowledge-work-plugins/accessibility-review]
translate the app into spanish: {}
summarize this meeting:
  good: [github-awesome-copilot/meeting-minutes]
plan next sprint:
  good: [anthropics-knowledge-work-plugins/sprint-planning]
  fair: [anthropics-knowledge-work-plugins/capacity-plan, github-awesome-copilot/breakdown-plan]
break this feature into tickets:
  fair: [anthropics-knowledge-work-plugins/write-spec, github-awesome-copilot/create-github-issues-feature-from-implementation-plan, github-awesome-copilot/gen-specs-as-issues]
is this contract ok to sign:
  good: [anthropics-knowledge-work-plugins-2/review-contract, anthropics-knowledge-work-plugins/contract-review, anthropics-knowledge-work-plugins/review-contract]
make a logo for my project: {}
resize these images:
  good: [github-awesome-copilot/image-manipulation-image-magick, skillsbench/image_editing]
transcribe this recording:
  good: [skillsbench/speech-to-text]
cut the first minute off this video:
  good: [skillsbench/ffmpeg-video-editing]
plot sales by month:
  good: [anthropics-knowledge-work-plugins/create-viz, anthropics-knowledge-work-plugins/data-visualization]
  fair: [anthropics-knowledge-work-plugins/build-dashboard, k-dense-ai-claude-scientific-skills/matplotlib, k-dense-ai-claude-scientific-skills/seaborn, skillsbench/d3-visualization]
is this difference significant:
  good: [anthropics-knowledge-work-plugins/statistical-analysis, k-dense-ai-claude-scientific-skills/statistical-analysis]
  fair: [skillsbench/ab-testing-statistics]
train a classifier on this data:
  good: [k-dense-ai-claude-scientific-skills/scikit-learn, skillsbench/ml-model-training]
  fair: [k-dense-ai-claude-scientific-skills/pytorch-lightning]
the model is overfitting:
  fair: [k-dense-ai-claude-scientific-skills/scikit-learn, skillsbench/ml-model-training, skillsbench/senior-data-scientist]
scrape prices from this site:
  fair: [composiohq-awesome-claude-skills/apify-automation, composiohq-awesome-claude-skills/firecrawl-automation]
send a slack message when it finishes:
  fair: [anthropics-knowledge-work-plugins/slack-messaging]
schedule a call with the team tomorrow:
  fair: [composiohq-awesome-claude-skills/googlemeet-automation, skillsbench/google-calendar-skill]
find duplicates in this spreadsheet:
  good: [skillsbench/xlsx]
  fair: [composiohq-awesome-claude-skills/excel-automation, googleworkspace-cli/gws-sheets]
add an index to speed this up:
  good: [github-awesome-copilot/sql-optimization, wshobson-agents/sql-optimization-patterns]
  fair: [wshobson-agents/postgresql]
rename a column without downtime:
  good: [wshobson-agents/database-migration]
  fair: [skillsbench/sql-ecosystem]
back up the database:
  fair: [skillsbench/sql-ecosystem]
terraform plan wants to destroy everything:
  fair: [github-awesome-copilot/terraform-azurerm-set-diff-analyzer, wshobson-agents/terraform-module-library]
set up https for the server:
  fair: [skillsbench/local-ssl]
nginx returns 502:
  good: [skillsbench/nginx-configuration]
  fair: [skillsbench/nginx-config-builder]
rotate our secrets:
  good: [wshobson-agents/secrets-management]
  fair: [github-awesome-copilot/secret-scanning]
check our dependencies for vulnerabilities:
  good: [github-awesome-copilot/security-review]
  fair: [github-awesome-copilot/dependabot, wshobson-agents/dependency-upgrade]
is this code safe from sql injection:
  good: [anthropics-knowledge-work-plugins/code-review, github-awesome-copilot/security-review, github-awesome-copilot/sql-code-review]
  fair: [skillsbench/find-bugs, skillsbench/sql-ecosystem]
add oauth login:
  good: [wshobson-agents/auth-implementation-patterns]
take payments with stripe:
  good: [wshobson-agents/stripe-integration]
  fair: [wshobson-agents/billing-automation, wshobson-agents/pci-compliance]
the webhook fires twice: {}
add caching:
  fair: [skillsbench/nginx-configuration]
the bundle is too big: {}
npm install fails:
  fair: [wshobson-agents/dependency-upgrade]
publish this package to pypi:
  good: [github-awesome-copilot/python-pypi-package-builder, skillsbench/python-packaging]
set up a monorepo:
  good: [wshobson-agents/monorepo-management]
  fair: [wshobson-agents/nx-workspace-patterns, wshobson-agents/turborepo-caching]
draw a diagram of the architecture:
  good: [github-awesome-copilot/draw-io-diagram-generator, github-awesome-copilot/drawio, github-awesome-copilot/excalidraw-diagram-generator]
  fair: [github-awesome-copilot/architecture-blueprint-generator, github-awesome-copilot/plantuml-ascii, k-dense-ai-claude-scientific-skills/markdown-mermaid-writing]
explain this codebase to me:
  good: [github-awesome-copilot/acquire-codebase-knowledge]
  fair: [skillsbench/discover-important-function, wshobson-agents/scan]
document this api:
  good: [anthropics-knowledge-work-plugins/documentation, wshobson-agents/openapi-spec-generation]
  fair: [github-awesome-copilot/documentation-writer]
write an ADR for this decision:
  good: [anthropics-knowledge-work-plugins/architecture, github-awesome-copilot/create-architectural-decision-record, wshobson-agents/architecture-decision-records]
write a postmortem for yesterday:
  good: [anthropics-knowledge-work-plugins/incident-response, github-awesome-copilot/incident-postmortem, wshobson-agents/postmortem-writing]
add logging to this service:
  fair: [wshobson-agents/python-observability]
alert me when errors spike:
  fair: [wshobson-agents/grafana-dashboards, wshobson-agents/prometheus-configuration, wshobson-agents/slo-implementation]
make a grafana dashboard:
  good: [wshobson-agents/grafana-dashboards]
  fair: [wshobson-agents/prometheus-configuration]
the e2e tests are flaky:
  good: [wshobson-agents/e2e-testing-patterns]
raise test coverage:
  fair: [anthropics-knowledge-work-plugins/testing-strategy, github-awesome-copilot/pytest-coverage, skillsbench/testing-python, wshobson-agents/javascript-testing-patterns, wshobson-agents/python-testing-patterns]
mock the database in tests:
  fair: [github-awesome-copilot/javascript-typescript-jest, skillsbench/testing-python, wshobson-agents/javascript-testing-patterns, wshobson-agents/python-testing-patterns]
load test the api: {}
this component rerenders too much:
  fair: [wshobson-agents/react-modernization, wshobson-agents/web-component-design]
center this div: {}
build a landing page:
  good: [anthropics-skills/frontend-design]
  fair: [anthropics-knowledge-work-plugins/content-creation, anthropics-knowledge-work-plugins/draft-content, wshobson-agents/brand-landingpage]
our google ranking dropped:
  fair: [composiohq-awesome-claude-skills/google_search_console-automation]
write a blog post about the launch:
  good: [anthropics-knowledge-work-plugins/content-creation, anthropics-knowledge-work-plugins/draft-content]
  fair: [wshobson-agents/avoid-ai-writing]
write a cold email:
  good: [anthropics-knowledge-work-plugins/draft-outreach]
  fair: [anthropics-knowledge-work-plugins/brand-voice-enforcement, github-awesome-copilot/email-drafter]
prep me for the sales call:
  good: [anthropics-knowledge-work-plugins-2/call-prep]
  fair: [anthropics-knowledge-work-plugins-2/account-research, anthropics-knowledge-work-plugins/call-prep]
who are our competitors:
  good: [anthropics-knowledge-work-plugins-2/competitive-brief, anthropics-knowledge-work-plugins/competitive-brief, anthropics-knowledge-work-plugins/competitive-intelligence, wshobson-agents/competitive-landscape]
  fair: [github-awesome-copilot/gtm-positioning-strategy]
write a job ad for a backend engineer:
  good: [anthropics-knowledge-work-plugins/job-post-builder]
review my resume:
  good: [github-awesome-copilot/technical-job-search]
reconcile these bank statements:
  good: [anthropics-knowledge-work-plugins/reconciliation]
  fair: [anthropics-knowledge-work-plugins/month-end-prep]
build a revenue forecast:
  good: [anthropics-knowledge-work-plugins/forecast, wshobson-agents/startup-financial-modeling]
  fair: [k-dense-ai-claude-scientific-skills/timesfm-forecasting]
fill in this pdf form:
  good: [anthropics-knowledge-work-plugins/view-pdf, github-awesome-copilot/pdftk-server, skillsbench/pdf]
extract the tables from this pdf:
  good: [skillsbench/pdf]
  fair: [github-awesome-copilot/convert-pdf-to-md, k-dense-ai-claude-scientific-skills/markitdown, skillsbench/marker]
make a word document from this markdown:
  good: [github-awesome-copilot/md-to-docx]
  fair: [skillsbench/docx]
find papers on protein folding:
  good: [k-dense-ai-claude-scientific-skills/literature-review, k-dense-ai-claude-scientific-skills/paper-lookup]
  fair: [k-dense-ai-claude-scientific-skills/bgpt-paper-search, k-dense-ai-claude-scientific-skills/perplexity-search, k-dense-ai-claude-scientific-skills/research-lookup, skillsbench/citation-management]
format these citations:
  good: [skillsbench/citation-management]
  fair: [k-dense-ai-claude-scientific-skills/scientific-writing]
proofread this paragraph:
  fair: [wshobson-agents/avoid-ai-writing]
make this sound less like AI:
  good: [wshobson-agents/avoid-ai-writing]
write a PRD for this idea:
  good: [anthropics-knowledge-work-plugins/write-spec, github-awesome-copilot/prd]
  fair: [github-awesome-copilot/breakdown-epic-pm, github-awesome-copilot/breakdown-feature-prd, obra-superpowers/brainstorming]
prioritize the backlog:
  good: [anthropics-knowledge-work-plugins/roadmap-update]
  fair: [anthropics-knowledge-work-plugins/sprint-planning, github-awesome-copilot/breakdown-plan, github-awesome-copilot/impediment-prioritization]
open a pull request:
  good: [github-awesome-copilot/make-repo-contribution, skillsbench/gh-cli]
  fair: [github-awesome-copilot/pr-screenshots]
address the review comments:
  good: [obra-superpowers/receiving-code-review, openai-skills/gh-address-comments]
  fair: [github-awesome-copilot/copilot-pr-autopilot]
undo my last commit:
  good: [wshobson-agents/git-advanced-workflows]
squash these commits:
  good: [wshobson-agents/git-advanced-workflows]
set up github actions:
  good: [wshobson-agents/github-actions-templates]
  fair: [github-awesome-copilot/github-actions-efficiency, github-awesome-copilot/github-actions-hardening]
deploy this to azure:
  good: [github-awesome-copilot/azure-developer-cli]
  fair: [github-awesome-copilot/azure-architecture-autopilot, github-awesome-copilot/azure-deployment-preflight, github-awesome-copilot/azure-static-web-apps]
write a helm chart:
  good: [wshobson-agents/helm-chart-scaffolding]
  fair: [wshobson-agents/k8s-manifest-generator]
put this app in a container: {}
the container won't start: {}
write a bash script to rotate logs:
  good: [wshobson-agents/bash-defensive-patterns]
parse these logs: {}
fix the type errors:
  fair: [anthropics-knowledge-work-plugins/debug, obra-superpowers/systematic-debugging]
remove dead code:
  good: [github-awesome-copilot/refactor]
make this python faster:
  good: [wshobson-agents/python-performance-optimization]
  fair: [k-dense-ai-claude-scientific-skills/optimize-for-gpu, k-dense-ai-claude-scientific-skills/polars, wshobson-agents/async-python-patterns]
there's a race condition somewhere:
  good: [wshobson-agents/debugging-strategies]
  fair: [anthropics-knowledge-work-plugins/code-review, wshobson-agents/async-python-patterns, wshobson-agents/go-concurrency-patterns, wshobson-agents/parallel-debugging]
goroutines are leaking:
  good: [wshobson-agents/go-concurrency-patterns]
  fair: [wshobson-agents/debugging-strategies]
the borrow checker hates this:
  good: [wshobson-agents/memory-safety-patterns]
  fair: [wshobson-agents/rust-async-patterns]
null pointer exception in the java service:
  fair: [github-awesome-copilot/java-springboot, wshobson-agents/error-handling-patterns]
upgrade spring boot:
  fair: [github-awesome-copilot/java-springboot, skillsbench/maven-dependency-management, wshobson-agents/dependency-upgrade]
migrate from mysql to postgres:
  fair: [skillsbench/sql-ecosystem]
design a schema for orders:
  fair: [anthropics-knowledge-work-plugins/system-design, wshobson-agents/postgresql]
design a rest api for bookings:
  good: [wshobson-agents/api-design-principles]
  fair: [anthropics-knowledge-work-plugins/system-design, wshobson-agents/nodejs-backend-patterns, wshobson-agents/openapi-spec-generation]
add a graphql endpoint:
  good: [wshobson-agents/api-design-principles]
  fair: [wshobson-agents/nodejs-backend-patterns]
add rate limiting:
  fair: [skillsbench/nginx-config-builder, skillsbench/nginx-request-logging, wshobson-agents/python-resilience]
build an mcp server:
  good: [anthropics-skills/mcp-builder]
  fair: [github-awesome-copilot/dotnet-mcp-builder, github-awesome-copilot/go-mcp-server-generator, github-awesome-copilot/java-mcp-server-generator, github-awesome-copilot/mcp-release-qa, github-awesome-copilot/typescript-mcp-server-generator]
improve this prompt:
  good: [github-awesome-copilot/prompt-optimizer, wshobson-agents/prompt-engineering-patterns]
  fair: [github-awesome-copilot/ai-prompt-engineering-safety-review, github-awesome-copilot/finalize-agent-prompt]
the chatbot makes things up:
  fair: [github-awesome-copilot/eval-driven-dev, wshobson-agents/llm-evaluation, wshobson-agents/prompt-engineering-patterns, wshobson-agents/rag-implementation]
add semantic search over our docs:
  good: [wshobson-agents/embedding-strategies, wshobson-agents/rag-implementation, wshobson-agents/similarity-search-patterns]
  fair: [github-awesome-copilot/pinecone-rag]
write a new skill for the agent:
  good: [anthropics-skills/skill-creator, obra-superpowers/writing-skills, openai-skills/skill-creator]
the ios app crashes on launch: {}
add push notifications:
  fair: [composiohq-awesome-claude-skills/onesignal_rest_api-automation]
make a browser extension: {}
write a cli for this: {}
read text from this screenshot:
  good: [skillsbench/image-ocr]
make a gif for slack:
  good: [anthropics-skills/slack-gif-creator]
pick colors for the brand:
  good: [wshobson-agents/visual-design-foundations]
  fair: [wshobson-agents/brand-landingpage]
animate this button:
  good: [wshobson-agents/interaction-design]
  fair: [anthropics-skills/frontend-design, github-awesome-copilot/gsap-framer-scroll-animation, github-awesome-copilot/premium-frontend-ui]
the etl job failed last night:
  fair: [skillsbench/senior-data-engineer, wshobson-agents/airflow-dag-patterns]
dedupe the customer records: {}
why did churn go up:
  good: [anthropics-knowledge-work-plugins/metrics-review, skillsbench/retention-analysis]
  fair: [wshobson-agents/startup-metrics-framework]
set up an A/B test:
  good: [skillsbench/ab-testing-statistics]
  fair: [k-dense-ai-claude-scientific-skills/statistical-analysis]
write sql for monthly active users:
  good: [anthropics-knowledge-work-plugins/sql-queries, anthropics-knowledge-work-plugins/write-query, skillsbench/sql-query]
  fair: [skillsbench/sql, skillsbench/sql-ecosystem]
detect outliers in this series:
  good: [anthropics-knowledge-work-plugins/statistical-analysis]
  fair: [k-dense-ai-claude-scientific-skills/aeon, k-dense-ai-claude-scientific-skills/statistical-analysis, k-dense-ai-claude-scientific-skills/statsmodels]
forecast next quarter's demand:
  good: [k-dense-ai-claude-scientific-skills/timesfm-forecasting]
  fair: [anthropics-knowledge-work-plugins/forecast, k-dense-ai-claude-scientific-skills/aeon]
are we GDPR compliant:
  good: [anthropics-knowledge-work-plugins/compliance-tracking, github-awesome-copilot/gdpr-compliant, wshobson-agents/gdpr-data-handling]
  fair: [anthropics-knowledge-work-plugins/compliance-check, github-awesome-copilot/data-breach-blast-radius]
threat model this service:
  good: [github-awesome-copilot/threat-model-analyst, wshobson-agents/stride-analysis-patterns]
  fair: [github-awesome-copilot/tm7-threat-model, skillsbench/senior-security, wshobson-agents/security-requirement-extraction, wshobson-agents/threat-mitigation-mapping]
onboard a new developer:
  good: [anthropics-knowledge-work-plugins/onboarding]
  fair: [anthropics-knowledge-work-plugins/documentation, github-awesome-copilot/acquire-codebase-knowledge, github-awesome-copilot/code-tour]
write the weekly status update:
  good: [anthropics-knowledge-work-plugins/stakeholder-update, anthropics-knowledge-work-plugins/status-report, anthropics-skills/internal-comms]
  fair: [github-awesome-copilot/brag-sheet, github-awesome-copilot/roundup]
triage the open issues:
  fair: [anthropics-knowledge-work-plugins/ticket-triage]
clean up my inbox:
  fair: [googleworkspace-cli/gws-gmail, googleworkspace-cli/gws-gmail-triage, googleworkspace-cli/persona-exec-assistant, googleworkspace-cli/recipe-label-and-archive-emails]
organize my downloads folder:
  good: [skillsbench/file-organizer]
create a jira ticket for this: {}
update the notion page:
  good: [openai-skills/notion-knowledge-capture]
  fair: [openai-skills/notion-research-documentation]
post this on twitter:
  fair: [anthropics-knowledge-work-plugins/content-creation, anthropics-knowledge-work-plugins/draft-content, github-awesome-copilot/x-twitter-scraper, wshobson-agents/hermes-tweet, wshobson-agents/social-publishing]
the cron job didn't run:
  fair: [github-awesome-copilot/debian-linux-triage]
disk is full on the server: {}
dns isn't resolving:
  fair: [github-awesome-copilot/debian-linux-triage]
CORS error in the console:
  fair: [github-awesome-copilot/chrome-devtools, wshobson-agents/nodejs-backend-patterns]
the cert expired:
  good: [skillsbench/ssl-certificate-management, skillsbench/ssl-certs]
  fair: [skillsbench/openssl]
git push is rejected:
  fair: [wshobson-agents/git-advanced-workflows]
set up pre-commit hooks:
  fair: [wshobson-agents/block-no-verify-hook, wshobson-agents/sast-configuration, wshobson-agents/shellcheck-configuration]
bump the version and tag it:
  good: [github-awesome-copilot/github-release]
  fair: [wshobson-agents/changelog-automation]
the maven build can't find a dependency:
  good: [skillsbench/maven-dependency-management]
  fair: [skillsbench/maven-build-lifecycle]
cmake can't find the library:
  fair: [github-awesome-copilot/vcpkg]
python can't import my module:
  fair: [skillsbench/python-env, skillsbench/python-packaging, skillsbench/uv-package-manager, wshobson-agents/python-project-structure]
set up a virtualenv: {}
make the api calls async:
  fair: [github-awesome-copilot/csharp-async, wshobson-agents/async-python-patterns]
handle errors properly here:
  good: [wshobson-agents/error-handling-patterns]
  fair: [wshobson-agents/python-error-handling]
add feature flags:
  fair: [composiohq-awesome-claude-skills/launch-darkly-automation, composiohq-awesome-claude-skills/launch_darkly-automation]
roll back the last deploy:
  fair: [wshobson-agents/deployment-pipeline-design, wshobson-agents/incident-runbook-templates]
split the monolith:
  good: [wshobson-agents/microservices-patterns]
  fair: [github-awesome-copilot/doc-and-modernize, wshobson-agents/architecture-patterns]
kafka consumer is lagging:
  fair: [skillsbench/senior-data-engineer]
redis is out of memory: {}
the spark job runs out of memory:
  good: [wshobson-agents/spark-optimization]
  fair: [skillsbench/senior-data-engineer]
airflow dag is stuck:
  good: [wshobson-agents/airflow-dag-patterns]
  fair: [skillsbench/senior-data-engineer]
power bi report is slow:
  good: [github-awesome-copilot/power-bi-performance-troubleshooting]
  fair: [github-awesome-copilot/power-bi-dax-optimization, github-awesome-copilot/power-bi-model-design-review, github-awesome-copilot/powerbi-modeling]
make a pivot table:
  good: [skillsbench/xlsx]
  fair: [composiohq-awesome-claude-skills/excel-automation, googleworkspace-cli/gws-sheets]
fix the formulas in this workbook:
  good: [skillsbench/xlsx]
  fair: [composiohq-awesome-claude-skills/excel-automation]
write unit tests for this class:
  fair: [anthropics-knowledge-work-plugins/testing-strategy, github-awesome-copilot/csharp-mstest, github-awesome-copilot/csharp-nunit, github-awesome-copilot/csharp-xunit, github-awesome-copilot/java-junit, skillsbench/testing-python, wshobson-agents/javascript-testing-patterns, wshobson-agents/python-testing-patterns]
refactor this mess:
  good: [github-awesome-copilot/refactor, github-awesome-copilot/review-and-refactor]
  fair: [anthropics-knowledge-work-plugins/tech-debt, github-awesome-copilot/refactor-method-complexity-reduce, github-awesome-copilot/refactor-plan]
look over my diff:
  good: [anthropics-knowledge-work-plugins/code-review]
why is this test failing:
  fair: [skillsbench/testing-python, wshobson-agents/javascript-testing-patterns, wshobson-agents/python-testing-patterns]
brainstorm names for the product:
  fair: [anthropics-knowledge-work-plugins/product-brainstorming, obra-superpowers/brainstorming]
estimate how long this will take:
  fair: [anthropics-knowledge-work-plugins/sprint-planning]
write user stories:
  good: [anthropics-knowledge-work-plugins/write-spec]
  fair: [github-awesome-copilot/breakdown-feature-prd, github-awesome-copilot/breakdown-plan, github-awesome-copilot/prd]
interview questions for a senior dev:
  good: [anthropics-knowledge-work-plugins/interview-prep]
  fair: [anthropics-knowledge-work-plugins/job-post-builder]
write a grant proposal:
  good: [k-dense-ai-claude-scientific-skills/research-grants]
  fair: [k-dense-ai-claude-scientific-skills/scientific-writing, k-dense-ai-claude-scientific-skills/venue-templates]
make a poster for the conference:
  good: [k-dense-ai-claude-scientific-skills/latex-posters]
  fair: [anthropics-skills/canvas-design, k-dense-ai-claude-scientific-skills/pptx-posters, k-dense-ai-claude-scientific-skills/venue-templates]
typeset this in latex:
  fair: [k-dense-ai-claude-scientific-skills/venue-templates]
solve this equation:
  good: [k-dense-ai-claude-scientific-skills/sympy]
  fair: [k-dense-ai-claude-scientific-skills/matlab]
convert these coordinates:
  good: [k-dense-ai-claude-scientific-skills/geopandas]
  fair: [k-dense-ai-claude-scientific-skills/astropy]
draw this on a map: {}
make a 3d model of the part:
  good: [github-awesome-copilot/freecad-scripts]
  fair: [github-awesome-copilot/rhino3d-scripts]
build a simple game:
  good: [github-awesome-copilot/game-engine]
  fair: [wshobson-agents/godot-gdscript-patterns]
audit this smart contract:
  good: [wshobson-agents/solidity-security]
  fair: [wshobson-agents/web3-testing]
backtest this trading strategy:
  good: [wshobson-agents/backtesting-frameworks]
chase the unpaid invoices:
  good: [anthropics-knowledge-work-plugins/invoice-chase]
  fair: [anthropics-knowledge-work-plugins/plan-payroll, composiohq-awesome-claude-skills/quickbooks-automation, composiohq-awesome-claude-skills/xero-automation]
do my expense report:
  fair: [googleworkspace-cli/recipe-create-expense-tracker]
write an NDA:
  fair: [anthropics-knowledge-work-plugins/contract-review, anthropics-knowledge-work-plugins/triage-nda, wshobson-agents/employment-contract-templates]
answer this support ticket:
  good: [anthropics-knowledge-work-plugins/draft-response]
  fair: [anthropics-knowledge-work-plugins/handle-complaint, anthropics-knowledge-work-plugins/ticket-deflector, anthropics-knowledge-work-plugins/ticket-triage, googleworkspace-cli/persona-customer-support]
write an FAQ:
  good: [anthropics-knowledge-work-plugins/kb-article]
  fair: [anthropics-knowledge-work-plugins/documentation, anthropics-skills/internal-comms]
make an email newsletter:
  good: [anthropics-knowledge-work-plugins/content-creation, anthropics-knowledge-work-plugins/draft-content]
  fair: [anthropics-skills/internal-comms]
analyze the survey results:
  good: [anthropics-knowledge-work-plugins/research-synthesis, anthropics-knowledge-work-plugins/synthesize-research]
  fair: [anthropics-knowledge-work-plugins/analyze, anthropics-knowledge-work-plugins/user-research]
our emails go to spam: {}
take a screenshot of the page:
  good: [github-awesome-copilot/chrome-devtools, github-awesome-copilot/ui-screenshots, github-awesome-copilot/webapp-testing]
  fair: [github-awesome-copilot/latchshot-page-capture]
click through the signup flow and check it works:
  fair: [github-awesome-copilot/scoutqa-test, wshobson-agents/e2e-testing-patterns]
the layout breaks on small screens:
  good: [github-awesome-copilot/web-design-reviewer, wshobson-agents/responsive-design]
switch to tailwind:
  good: [wshobson-agents/tailwind-design-system]
add form validation: {}
manage state in this react app:
  good: [wshobson-agents/react-state-management]
server side render this page:
  fair: [wshobson-agents/nextjs-app-router-patterns]
add websockets for live updates:
  fair: [wshobson-agents/nodejs-backend-patterns]
upload files to s3: {}
lock down the IAM permissions:
  fair: [github-awesome-copilot/aws-resource-query, github-awesome-copilot/aws-well-architected-review, github-awesome-copilot/azure-role-selector]
set up a VPN between the two clouds:
  good: [wshobson-agents/hybrid-cloud-networking]
  fair: [wshobson-agents/multi-cloud-architecture, wshobson-agents/terraform-module-library]
the kubernetes service is unreachable:
  fair: [wshobson-agents/k8s-manifest-generator, wshobson-agents/k8s-security-policies]
autoscale the workers:
  fair: [wshobson-agents/python-background-jobs]
CI takes 40 minutes:
  good: [github-awesome-copilot/github-actions-efficiency]
  fair: [wshobson-agents/deployment-pipeline-design, wshobson-agents/gitlab-ci-patterns]
find the slow part:
  fair: [github-awesome-copilot/sql-optimization, wshobson-agents/python-performance-optimization, wshobson-agents/sql-optimization-patterns]
add docstrings:
  good: [wshobson-agents/python-code-style]
  fair: [anthropics-knowledge-work-plugins/documentation, github-awesome-copilot/csharp-docs, github-awesome-copilot/java-docs]
write a changelog entry:
  good: [wshobson-agents/changelog-automation]
  fair: [github-awesome-copilot/github-release]
what license should we use: {}
set up dependabot:
  good: [github-awesome-copilot/dependabot]
  fair: [wshobson-agents/dependency-upgrade]
fine-tune a small model:
  good: [wshobson-agents/finetuning-method-selection, wshobson-agents/lora-qlora-recipes]
  fair: [k-dense-ai-claude-scientific-skills/transformers, wshobson-agents/dataset-curation, wshobson-agents/eval-harness-first]
evaluate the agent's answers:
  good: [github-awesome-copilot/agentic-eval, github-awesome-copilot/eval-driven-dev, wshobson-agents/llm-evaluation]
  fair: [github-awesome-copilot/arize-evaluator]
compress this video:
  good: [skillsbench/ffmpeg-format-conversion]
  fair: [skillsbench/ffmpeg-video-filters]
add subtitles to the clip:
  fair: [skillsbench/ffmpeg-video-editing, skillsbench/ffmpeg-video-filters]
turn this text into speech:
  good: [skillsbench/audiobook, skillsbench/gtts]
  fair: [composiohq-awesome-claude-skills/elevenlabs-automation, skillsbench/elevenlabs-tts, skillsbench/openai-tts]
