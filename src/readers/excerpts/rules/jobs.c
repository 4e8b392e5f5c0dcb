/* What stops a job from outside. */
#include "readers/excerpts/rules.h"

static const Rule rules[] = {
    /* CI services and the kernel */
    {SIGN_STOPPED, EXTENT_PARAGRAPH, 3,
     "No output has|Too long with no|exceeded the max|log length|timed out (a|has timed out a"
     "|took longer than|) reached. Term",
     "^No output has been received in|^Too long with no output"
     "|^The (?:job|log length).* exceeded the max|^Build timed out \\(after"
     "|^The action .*has timed out after|execution took longer than"
     "|^Timeout \\(\\d+ minutes\\) reached\\. Terminating"},
    {SIGN_STOPPED, EXTENT_DETAILS, 2,
     "No space left|heap out of mem|Killed signal|shutdown signal|lost communic|OOMKilled",
     "No space left on device|heap out of memory|Killed signal terminated program"
     "|runner has received a shutdown signal|runner.* lost communication|OOMKilled\\b(?!.*false)"},
};

const RuleSet job_rules = {rules, G_N_ELEMENTS(rules)};
