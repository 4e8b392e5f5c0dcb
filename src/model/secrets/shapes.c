#include "model/secrets/shapes.h"

/* Every repeat here is bounded, possessive, or starts only at the start of a word, which keeps the
 * search linear in the text. */

#define BASE64 "[A-Za-z0-9+/]"
#define URL64 "[\\w-]"
#define ALNUM "[A-Za-z0-9]"
/* An escaped line end or a percent code also ends the word before. */
#define WORD_START "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))"
/* Tells a random string from an identifier that happens to have the same prefix. */
#define RANDOM "(?=" URL64 "{0,40}[0-9])(?=" URL64 "{0,40}[A-Z])"
#define QUOTE "\\\\?[\"']"
#define NO_PLACEHOLDER "(?!\\$(?:[{(]|[A-Z_]++\\b)|<\\w++>|\\{\\w*+[{}]|%s\\b)"

#define DSN_PASSWORD "[^\\s\"'@:/\\\\<>();]{6,200}+"
#define AT_HOST "(?=@(?!sha\\d+:|[0-9a-f]{6,8}\\b))"
#define HAS_DIGIT "(?=[^\\s@]{0,60}[0-9])"
/* The X of "app:X@tcp(db)", "app:X@db:5432", "app:X@db", "app/X@db:1521/x" and "sqlplus app/X@db".
 */
#define GO_DSN "[^\\s\"']{1,200}?(?=@(?:tcp6?|unix)?\\()"
#define DSN_WITH_PATH \
    "(?![v^~]?[0-9]++\\.)" HAS_DIGIT DSN_PASSWORD AT_HOST "(?=@(?:/\\w|[a-z][\\w.-]*+(?::[0-9]|/" \
    ")))"
#define DSN_TO_HOST \
    HAS_DIGIT "(?=[^\\s@]{0,60}[A-Z])" DSN_PASSWORD AT_HOST "(?=@[a-z][\\w-]*+(?!\\.))"
#define ORACLE_DSN DSN_PASSWORD AT_HOST "(?=@[a-z][\\w.-]*+:[0-9]{2,5}[/:])"
#define ORACLE_COMMAND \
    "(?i:\\b(?:thin:|oci8?:|sqlplus|expdp|impdp|userid=))[^/\\n]{0,40}\\w/\\K" NO_PLACEHOLDER \
    "[^\\s@/]{1,200}+(?=@)"

#define URL_PASSWORD \
    "://(?:[^\\s/:\"<>]{0,200}+:(?![0-9]{1,5}[/?#,])\\K" NO_PLACEHOLDER \
    "(?:[^\\s/\"<>]{1,2000}|[^\\s\"<>@:]{1,200})|\\K(?=[a-zA-Z_-]{0,40}[0-9])" URL64 \
    "{20,}+(?::[\\w-]*+)?)(?=@(?!sha256:)[\\w\\[$])"

/* GitHub's and Azure's commands. The script that prints one has it in quotes. */
#define MASK_CLUES "add-mask|setsecret|issecret="
#define MASK_COMMAND \
    "(?:::add-mask::|##\\[add-mask\\]|##vso\\[task\\.set(?:secret|variable[^\\]\\n]{0,200}?" \
    "(?i:issecret=true))[^\\]\\n]{0,200}+\\]) ?"
#define MASKED_VALUE \
    "(?:\"" MASK_COMMAND "\\K" NO_PLACEHOLDER "[^\"\\r\\n]++|'" MASK_COMMAND "\\K" NO_PLACEHOLDER \
    "[^'\\r\\n]++|" MASK_COMMAND "\\K" NO_PLACEHOLDER "[^\\x00-\\x1f]*[^\\x00- ])"

const SecretShape secret_masked_value = {MASK_CLUES, MASKED_VALUE};
const SecretShape secret_url_password = {"://", URL_PASSWORD};

#define KEY_LABEL "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?----"
#define KEY_RUN BASE64 "{24,}+=*+"
/* Between a key's lines stand line ends, escaped or not, and the prefixes of whatever printed it.
 */
#define KEY_GAP "(?:(?!----)[\\s\\S]){0,160}?"

const SecretShape secret_shapes[] = {
    /* Connection strings without a scheme: Go's MySQL driver, any other, and Oracle's */
    {"", "(?<![\\w./-])[\\w.-]++(?::\\K" NO_PLACEHOLDER "(?:" GO_DSN "|" DSN_WITH_PATH
         "|" DSN_TO_HOST ")|/\\K" NO_PLACEHOLDER ORACLE_DSN ")|" ORACLE_COMMAND},
    /* GitHub, GitLab */
    {"ghp_|gho_|ghu_|ghs_|ghr_|_pat_|glpat-|gldt-|glrt-|glptt-|glcbt-|glft-|glsoat-|glagent-|"
     "GR1348",
     "gh[pousr]_" ALNUM "{30}[\\w.-]*\\w|github_pat_\\w{22,}"
     "|(?:gl(?:pat|dt|rt|ptt|cbt|ft|soat|agent)-|GR1348941)" URL64 "{20,}(?:\\.\\w+)*"},
    /* AWS, Google, Azure, DigitalOcean, Vault, Terraform, Databricks, Doppler, Pulumi, Tailscale */
    {"AKIA|ASIA|ABIA|ACCA|AIza|ya29.|GOCSPX-|1//"
     "0|8Q~|7Q~|_v1_|hvs.|hvb.|.atlasv1.|dapi|dp.pt.|dp.st."
     "|pul-|tskey-",
     WORD_START "(?:A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}\\b|AIza" URL64 "{35,}|ya29\\.[\\w.-]{20,}"
                "|GOCSPX-" URL64 "{20,}|1//0" URL64 "{40,}|[\\w~.]{3}[78]Q~[\\w~.-]{31,}"
                "|do[opr]_v1_[0-9a-f]{64}|hv[sb]\\." URL64 "{24,}|" ALNUM "{14}\\.atlasv1\\." URL64
                "{40,}|dapi[0-9a-f]{32}|dp\\.[ps]t\\.[\\w.-]{40,}|pul-[0-9a-f]{40}"
                "|tskey-[a-z]+-" URL64 "{20,})"},
    /* npm, PyPI, RubyGems, NuGet, Docker Hub, Artifactory, Sonar, Buildkite, CircleCI, Netlify */
    {"npm_|pypi-|rubygems_|oy2|dckr_|AKCp|cmVmdGtu|sqp_|squ_|sqa_|bkua_|CCIPAT_|nfp_", WORD_START
     "(?:npm_" ALNUM "{36,}|pypi-Ag" URL64 "{40,}|rubygems_[0-9a-f]{48}|oy2[a-z0-9]{43}\\b"
     "|dckr_[po]at_" URL64 "{20,}|(?:AKCp|cmVmdGtu)" ALNUM "{50,}"
     "|(?:sq[pua]|bkua)_[0-9a-f]{40}|CCIPAT_\\w{40,}|nfp_" ALNUM "{36,})"},
    /* Slack, Stripe, SendGrid, Shopify, Sentry, Grafana, Atlassian, Linear, Postman, age */
    {"xox|xapp-|k_live_|k_test_|whsec_|SG.|shpat_|shpss_|shpca_|sntry|glsa_|glc_|ATATT|lin_api_"
     "|PMAK-|AGE-SECRET",
     WORD_START "(?:(?:xox[a-z]|xapp)-[0-9]" URL64 "{8,}|(?:[sr]k_(?:live|test)|whsec)_" ALNUM
                "{16,}|SG\\." URL64 "{16,32}\\." URL64 "{16,}|shp(?:at|ss|ca)_[0-9a-f]{32}"
                "|(?:sntry[su]_|glsa_|glc_|ATATT|lin_api_|PMAK-)[\\w+/=-]{32,}"
                "|AGE-SECRET-KEY-1[A-Z0-9]{50,})"},
    /* OpenAI, Anthropic, Hugging Face, Groq */
    {"sk-|hf_|gsk_", WORD_START "(?:sk-(?:(?:proj|ant|svcacct|admin|or)-|" RANDOM ")" URL64
                                "{20,}|(?:hf|gsk)_" ALNUM "{30,})"},
    /* JSON web tokens, also cut short or encrypted */
    {"eyJ", WORD_START "eyJ" URL64 "{8,}+(*SKIP)\\.\\.?" URL64 "{8,}+(?:\\." URL64 "++){0,3}"},
    /* Webhooks, whose address is all it takes */
    {"hooks|/bot", "(?:hooks\\.slack\\.com/[a-z]+/|discord(?:app)?\\.com/api/webhooks/"
                   "|\\.office\\.com/webhook\\w*/|api\\.telegram\\.org/bot)\\K[\\w/@:-]{16,}"},
    /* A URL's password, or a token in place of its user */
    {"://", URL_PASSWORD},
    /* Signed URLs */
    {"sig=|signature=|credential=|key=|code=|jwt=|hmac=|auth=",
     "(?i)(?:[?&]|&amp;|\\\\u0026)(?:(?:[\\w-]{0,20}(?:signature|credential)|sig|jwt|hmac)="
     "|(?:key|code|auth)=(?=[\\w%.~+/-]{16}))\\K[\\w%.~+/=-]++"},
    /* Headers, as sent or as a program prints them */
    {"authorization",
     "(?i)authorization(?:" QUOTE ")?\\]?(?: ?=>|:(?!:)|=|(?<=[\"']),) *+\\[?b?(?:" QUOTE ")?"
     "(?:(?:digest|oauth|aws4-[\\w-]+) \\K\\w+=.*"
     "|(?:basic|bearer|token|negotiate|ntlm|api-?key|bot|ssws) ++\\K" NO_PLACEHOLDER
     "(?!(?-i:[a-z]{1,11})(?![\\w.~+/=-]))"
     "[^\\s\"'\\\\]++|(?:[a-z]++ )?\\K(?=[^\\s\"']{0,40}[0-9=])[\\w.~+/=:-]{8,}+)"},
    {"cookie",
     "(?i)\\bcookie(?:" QUOTE ")?(?: ?=>|:) *+\\[?(?:\"\\K[\\w.-]++=(?:[^\"\\\\\\n]|\\\\.)*+"
     "|'\\K[\\w.-]++=[^'\\n]*+|\\K[\\w.-]++=.*)"},
    {"bearer ", "\\b[Bb]earer \\K(?=[\\w.~+/-]{0,40}[0-9])[\\w.~+/-]{12,}+=*"},
    /* SQL's own words, a line of .pgpass, and the input of chpasswd */
    {"identified |:5432:|chpasswd",
     "\\b(?:(?i:identified (?:with \\w+ )?by (?:password )?)(?|'\\K[^'\\n]++|\"\\K[^\"\\n]++)"
     "|IDENTIFIED BY \\K[\\w#$!]++)|[\\w*]:5432:[\\w*-]++:[\\w*-]++:\\K\\S++"
     "|\\becho [\"']?\\w++:\\K" NO_PLACEHOLDER "[^\\s\"']++(?=[\"']? ?\\| ?(?:sudo )?chpasswd)"},
    /* A user and a password as a pair in code */
    {"auth|credential|login|log_in|logon|signin|sign_in",
     "(?i)(?:auth(?:enticate|entication)?|credentials?|(?:log|sign)_?[io]n(?:_?as)?)(?:" QUOTE
     ")? ?[=:]? ?[(\\[] ?b?" QUOTE "[^\"'\\n]{0,100}+[\"'], ?b?" QUOTE "\\K" NO_PLACEHOLDER
     "[^\"'\\\\\\n]++(?=\\\\?[\"'] ?[)\\]])"},
    /* The same as words of a command, where the password has a digit or a sign */
    {" pass |:pass |net user ", "(?i)(?:\\buser \\S++ pass|pass:pass|\\bnet user \\S++) "
                                "\\K(?=\\S{0,60}[0-9!@#])[^\\s/]{6,}+(?!/)"},
    /* The value first, as an assertion may have it: 'X' == settings.password */
    {"' == |\" == ",
     "[\"']\\K(?=[^\"'\\s]{0,60}[0-9])[^\"'\\s]{6,200}+(?=[\"'] == [\\w.\\[\"']{0,60}?"
     "(?i:password|passwd|secret|api_?key|_token)[\"'\\]]{0,2}(?![\\w.(]))"},
    /* The third or fourth argument of a call that connects or makes an account */
    {"connect(|connection(|pdo|user(",
     "(?i)(?:connect(?:ion)?|PDO(?:->__construct)?|(?:create|add)_?(?:super)?user)\\("
     "(?:(?:[\"'][^\"'\\n]{0,200}+[\"']|[\\w.$]++), ?){2,3}?"
     "[\"']\\K" NO_PLACEHOLDER "(?=[^\"']{0,60}[0-9])[^\"'\\n]{6,}+"},
    /* A value that is piped to a command, or that the job asks the service to hide */
    {"-stdin|--with-token|sudo -S|kinit|phrase-fd",
     "\\b(?:echo (?:-[ne]+ )?|printf (?:\\S*%s\\S* )?)[\"']?\\K" NO_PLACEHOLDER
     "[^\\s\"'|]++(?=[\"']? ?\\|(?: ?(?:sudo -S|kinit|(?:sudo )?passwd --stdin)\\b"
     "|[\\s\\S]{0,200}?--(?:(?:password|token)-stdin|with-token|passphrase-fd)))",
     TRUE},
    {MASK_CLUES, MASKED_VALUE},
    /* Each value of a Kubernetes secret, whatever its name */
    {"-literal", "(?:\\bcreate secret |\\G(?!\\A)).{0,300}?--from-literal[= ][\"']?[\\w.-]++=[\"']?"
                 "\\K" NO_PLACEHOLDER "[^\\s\"']++"},
    /* A sentence that announces a password, which follows on a line of its own */
    {"password",
     "(?i)password\\b.{0,60}:\\r?\\n\\s{0,20}+\\K(?=\\S{0,40}[0-9])[\\w+=!@#$%^&*-]{12,}+\\r?$",
     TRUE},
    /* Docker's configuration */
    {"\"auth", "\"auth" QUOTE ": ?" QUOTE "\\K" BASE64 "{8,}+=*"},
    /* A private key block: whole, or with its end cut off */
    {"VATE KEY",
     "BEGIN" KEY_LABEL "-?\\K(?:(?:[^-]++|-(?!---))++(?=-++ ?END)|(?:" KEY_GAP KEY_RUN
     ")*+(?:(?:\\s|\\\\[nr])*+" BASE64 "++(?=\\W{0,5}\\z))?)",
     TRUE},
    /* The same with its start cut off */
    {"VATE KEY",
     "(?:\\A.{0,30}?[A-Za-z0-9+/=](?=\\r?\\n|\\\\[nr])|" KEY_RUN ")(?:" KEY_GAP KEY_RUN
     ")*+(*SKIP)" KEY_GAP "(?=\\s?----++ ?END" KEY_LABEL ")",
     TRUE},
    /* A key without its markers (PKCS #1 and #8, OpenSSH), or a whole block in base64 */
    {"IBAAK|IBADAN|b3BlbnNz|LS0tLS1CRUdJTi", WORD_START
     "(?:MII" BASE64 "{3}IBA(?:AK|DAN)|b3BlbnNzaC1rZXk|LS0tLS1CRUdJTi)" BASE64 "{20,}+=*"},
};

enum { KEY_LINE_LENGTH = 64 };

/* Hex digests and paths lack the mix of characters that the lookaheads ask for. */
#define KEY_LINE \
    "(?<!" BASE64 ")(?=" BASE64 "{64,76}+(?:\\r?\\n|\\\\[nr]|\\z))" \
    "(?=" BASE64 "*?[0-9+])(?=" BASE64 "*?[G-Z])(?=" BASE64 "*?[g-z])" BASE64 "++"

const char secret_key_lines[] = "(?:\\A" BASE64 "{1,63}+\\r?\\n)?" KEY_LINE
                                "(?:(?:\\r?\\n|\\\\[nr]).{0,60}?(?:(?<=\\\\)n)?" KEY_LINE
                                ")++(?:\\r?\\n[ \\t]*+" BASE64 "++=*+$)?";

gboolean secret_may_hold_key_lines(const char *text, gsize length)
{
    /* Walking back from where a run would end passes over most of any other text. */
    for (gsize start = 0; start + KEY_LINE_LENGTH <= length;) {
        gsize at = start + KEY_LINE_LENGTH;
        while (at > start &&
               (g_ascii_isalnum(text[at - 1]) || text[at - 1] == '+' || text[at - 1] == '/'))
            at--;
        /* Most such runs are digests in hex. */
        if (at == start && strspn(text + start, "0123456789abcdef") < KEY_LINE_LENGTH)
            return TRUE;
        start = at == start ? start + KEY_LINE_LENGTH : at;
    }
    return FALSE;
}
