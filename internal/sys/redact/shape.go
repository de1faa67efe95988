package redact

// A shape is a prefix that a service gives its tokens, and then at least so many characters of a class.
type shape struct {
	prefix string
	tail   class
	least  int
}

var shapes = [...]shape{
	{"AKIA", upper | digit, 16}, {"ASIA", upper | digit, 16}, // AWS
	{"AIza", dashed, 20}, {"ya29.", dotted, 20}, {"GOCSPX-", dashed, 20}, // Google
	{"LTAI", alnum, 16},                                                    // Alibaba Cloud
	{"dop_v1_", alnum, 30}, {"doo_v1_", alnum, 30}, {"dor_v1_", alnum, 30}, // DigitalOcean
	{"HRKU-", dashed, 30},                      // Heroku
	{"nfp_", alnum, 30},                        // Netlify
	{"tskey-", dashed, 20},                     // Tailscale
	{"hvs.", dashed, 24}, {"hvb.", dashed, 24}, // Vault
	{"dp.pt.", dotted, 30}, {"dp.st.", dotted, 30}, // Doppler
	{"pul-", alnum, 40},             // Pulumi
	{"AGE-SECRET-KEY-1", alnum, 20}, // age

	{"ghp_", alnum, 20}, {"gho_", alnum, 20}, {"ghu_", alnum, 20}, {"ghs_", alnum, 20}, {"ghr_", alnum, 20},
	{"github_pat_", dashed, 20},
	{"glpat-", dotted, 20}, {"glrt-", dotted, 20}, {"gldt-", dashed, 20}, {"glptt-", dashed, 20}, // GitLab
	{"ATATT", dashed, 30}, // Atlassian
	{"npm_", alnum, 30}, {"pypi-AgE", dashed, 20}, {"rubygems_", alnum, 40}, {"dckr_pat_", dashed, 20},

	{"sk-", dashed, 20},  // Anthropic, OpenAI and their imitators
	{"hf_", alnum, 30},   // Hugging Face
	{"gsk_", alnum, 30},  // Groq
	{"xai-", alnum, 40},  // xAI
	{"pplx-", alnum, 40}, // Perplexity
	{"r8_", alnum, 30},   // Replicate

	{"sk_live_", alnum, 16}, {"sk_test_", alnum, 16}, {"rk_live_", alnum, 16}, {"rk_test_", alnum, 16},
	{"whsec_", base64, 16},                           // Stripe
	{"sq0atp-", dashed, 20}, {"sq0csp-", dashed, 20}, // Square
	{"shpat_", alnum, 30}, {"shpss_", alnum, 30}, {"shpca_", alnum, 30}, // Shopify

	{"xoxb-", dashed, 10}, {"xoxp-", dashed, 10}, {"xoxa-", dashed, 10}, {"xoxc-", dashed, 10},
	{"xoxe-", dashed, 10}, // Slack
	{"xoxr-", dashed, 10}, {"xoxs-", dashed, 10}, {"xapp-", dashed, 10},
	{"xkeysib-", dashed, 40}, // Brevo

	{"sbp_", alnum, 40}, {"sb_secret_", dashed, 20}, // Supabase
	{"pscale_tkn_", dotted, 30}, {"pscale_pw_", dotted, 30}, // PlanetScale
	{"dapi", alnum, 32},                         // Databricks
	{"glsa_", dashed, 30}, {"glc_", base64, 30}, // Grafana
	{"sntrys_", base64 | dash, 30}, {"sntryu_", alnum, 30}, // Sentry
	{"NRAK-", alnum, 27},    // New Relic
	{"PMAK-", dashed, 40},   // Postman
	{"lin_api_", alnum, 30}, // Linear
	{"ntn_", alnum, 40},     // Notion
	{"figd_", dashed, 30},   // Figma

	{"ABIA", upper | digit, 16}, {"ACCA", upper | digit, 16}, {"ABSK", base64, 100}, // AWS
	{"glagent-", dashed, 20}, {"glcbt-", dashed, 20}, {"gloas-", dashed, 20}, {"glsoat-", dashed, 20}, // GitLab
	{"glft-", dashed, 20}, {"glffct-", dashed, 20}, {"glimt-", dashed, 20}, {"GR1348941", dashed, 20},
	{"ops_eyJ", base64 | dash, 30},             // 1Password
	{"fo1_", dashed, 40}, {"fm2_", base64, 60}, // Fly.io
	{"sha256~", dashed, 40},                                       // OpenShift
	{"AKCp", alnum, 60},                                           // Artifactory
	{"CLOJARS_", alnum, 60},                                       // Clojars
	{"dt0c01.", dotted, 60},                                       // Dynatrace
	{"sgp_", dashed, 40},                                          // Sourcegraph
	{"sqp_", alnum, 40}, {"squ_", alnum, 40}, {"sqa_", alnum, 40}, // SonarQube
	{"bkua_", alnum, 40},                               // Buildkite
	{"CCIPAT_", dashed, 40},                            // CircleCI
	{"rdme_", alnum, 60},                               // ReadMe
	{"pnu_", alnum, 30},                                // Prefect
	{"lsv2_", dashed, 30},                              // LangSmith
	{"fc-", lower | digit, 32},                         // Firecrawl
	{"pat-na1-", dashed, 36}, {"pat-eu1-", dashed, 36}, // HubSpot
	{"shppa_", alnum, 30},                            // Shopify
	{"sk_prod_", alnum, 16}, {"rk_prod_", alnum, 16}, // Stripe
	{"FLWSECK", dashed, 30},     // Flutterwave
	{"p8e-", alnum, 32},         // Adobe
	{"API-", upper | digit, 26}, // Octopus
}
