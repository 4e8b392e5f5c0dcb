/* Secrets are put together here, so that scanners do not take this file for a leak. */
#include "model/redact.h"
#include "base/pattern.h"

#include <string.h>

#define R10 "q7Xk2PzL9w"
#define R20 R10 "Hn4VbT8yRc"
#define R40 R20 "m3JdF6sWg1ZaU5eKo0Yi"
#define HEX40 "3f786850e387550fdab836ed7e6dc881de23001b"
#define UUID "0b5d7c1e-42af-4c9b-a3d8-61f0e2c47b95"
#define KEY_LINE R40 R20 "+A/B"
#define PRIVATE \
    "PRIVATE" \
    " KEY-----"
#define BEGIN "-----BEGIN RSA " PRIVATE
#define END "-----END RSA " PRIVATE

static Redactor *redactor_with(const char *pattern)
{
    const char *entries[] = {"mine", pattern, NULL};
    Settings settings = {.redact = pattern ? (GStrv)entries : NULL};
    return redactor_new(&settings, NULL);
}

/* NULL for `expected` means that the text stays whole. */
static void check(const Redactor *redactor, const char *text, const char *expected)
{
    g_autofree char *hidden = redactor_apply(redactor, text);
    if (g_strcmp0(hidden, expected) != 0) {
        g_test_message("%s\n  gave %s", text, hidden ? hidden : "no change");
        g_test_fail();
    }
    if (hidden)
        g_assert_null(redactor_apply(redactor, hidden));
}

static void test_tokens(void)
{
    static const char *const tokens[][2] = {
        {"ghp", "_" R40},
        {"github", "_pat_" R20 "_" R40},
        {"glpat", "-" R20},
        {"AKIA", "Q7XK2PZL9WHN4VBT"},
        {"AIza", R40},
        {"ya29", "." R40},
        {"npm", "_" R40},
        {"pypi", "-Ag" R40},
        {"dckr", "_pat_" R20},
        {"xoxb", "-123456-" R20},
        {"sk", "_live_" R20},
        {"sk", "-" R40},
        {"sk", "-ant-api03-" R40},
        {"hf", "_" R40},
        {"hvs", "." R40},
        {"SG", "." R20 "." R40},
        {"eyJ", R20 ".eyJ" R20 "." R40},
        {"MIIEow", "IBAAKCAQEA" R40},
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(tokens); i++) {
        g_autofree char *text = g_strconcat("got '", tokens[i][0], tokens[i][1], "' back", NULL);
        check(redactor, text, "got '***' back");
    }
}

/* Each %s in `place` is a secret. */
static void check_place(const Redactor *redactor, const char *place, const char *secret)
{
    g_auto(GStrv) parts = g_strsplit(place, "%s", -1);
    g_autofree char *text = g_strjoinv(secret, parts);
    g_autofree char *expected = g_strjoinv("***", parts);
    check(redactor, text, expected);
}

static void test_commands(void)
{
    static const char *const commands[] = {
        "docker login -u bob -p %s example.org",
        "/usr/bin/podman login example.org -p=%s",
        "curl -sS example.org -u bob:%s -o out",
        "curl -fsSu bob:%s example.org",
        "curl.exe --user=bob:%s example.org",
        "mysqldump -h db -p%s shop",
        "sshpass -p %s ssh -p 2222 host",
        "sqlcmd -S db -U sa -P %s",
        "mongosh --host db -p %s",
        "redis-cli -h db -a %s ping",
        "ldapsearch -D cn=admin -w %s",
        "dotnet nuget push a.nupkg -k %s",
        "signtool sign /f a.pfx /p %s a.exe",
        "openssl pkcs12 -passin pass:%s -in a.p12",
        "security unlock-keychain -p %s build",
        "smbclient //host/share -U bob%%s",
        "./own-tool -u bob -p %s",
        "./own-tool -p %s -h db -u bob",
        "./own-tool -P=%s -n 4 -U=bob",
        "plink -l bob -pw %s host",
        "skopeo copy --dest-creds bob:%s a b",
        "./own-tool --password %s --verbose",
    };
    /* What opens a command, parts its arguments, and closes it. */
    static const char *const spellings[][3] = {
        {"+ ", " ", ""},
        {"", " \\\n    ", "\ndone"},
        {"", " `\r\n    ", ""},
        {"", " \\\n2024-05-01T02:03:04.0000000Z   ", ""},
        {"Command '['", "', '", "']' returned 1"},
        {"CMD [\"", "\",\"", "\"]"},
        {"args: [\n  \"", "\",\n  \"", "\"\n]"},
        {"{\"log\": \"[\\\"", "\\\", \\\"", "\\\"]\"}"},
        {"cannot run [", ", ", "]"},
        {"exec [", " ", "] failed"},
        {"'", "' '", "'"},
        {"Command '", " ", "' failed"},
        {"command:\n  - ", "\n  - ", "\nimage: a"},
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        for (gsize j = 0; j < G_N_ELEMENTS(spellings); j++) {
            g_auto(GStrv) words = g_strsplit(commands[i], " ", -1);
            g_autofree char *joined = g_strjoinv(spellings[j][1], words);
            g_autofree char *place = g_strconcat(spellings[j][0], joined, spellings[j][2], NULL);
            check_place(redactor, place, "hunter2");
        }
    check_place(redactor, "docker login -p '%s' example.org", "open sesame");
    check_place(redactor, "mysql -p'%s' shop", "open sesame");
    check_place(redactor, "curl -u \"bob:%s\" example.org", "open sesame");
    check_place(redactor, "sqlcmd -P %s", "sesame");
}

static void test_connection_strings(void)
{
    static const char *const places[] = {
        "cannot open shop:%s@tcp(db:3306)/shop",
        "shop:%s@unix(/tmp/mysql.sock)/shop",
        "shop:%s@db.example.org:5432/shop",
        "jdbc:oracle:thin:shop/%s@//db:1521/x",
        "sqlplus shop/%s@ORCL",
        "jdbc:sqlserver://db;user=sa;password=%s;encrypt=true",
        "jdbc:mysql://db/shop?user=a&password=%s&ssl=true",
        "Server=db;User Id=sa;Password=%s;Pooling=false",
        "AccountName=a;AccountKey=%s;EndpointSuffix=example.org",
        "host=db user=shop password=%s dbname=shop",
        "mongodb+srv://shop:%s@db/shop",
        "db:5432:shop:bob:%s",
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        check_place(redactor, places[i], "hunter2");
        check_place(redactor, places[i], "Tr0ub4dor!3");
    }
    check_place(redactor, "shop:%s@tcp(db)/shop", "p@ss:word");
    check_place(redactor, "Server=db;Password=%s;Pooling=false", "open sesame");
    check_place(redactor, "Driver=x;Pwd=%s;Uid=sa", "{a;b c}");
}

/* Where only its looks show that the word is the secret. */
static void test_random_words(void)
{
    static const char *const places[] = {
        "Wrong API key supplied: %s.",
        "| API_TOKEN | %s |",
        "[API_TOKEN] => %s",
        "API_TOKEN ....... %s",
        "<password><![CDATA[%s]]></password>",
        "<entry key=\"db.password\">%s</entry>",
        "the token %s has expired",
        "['aws', 'configure', 'set', 'aws_secret_access_key', '%s']",
        "['htpasswd', '-b', 'users', 'bob', '%s']",
        "ConvertTo-SecureString '%s' -AsPlainText",
        "getConnection(\"jdbc:h2:mem\", \"sa\", \"%s\")",
        "user=bob pass=%s",
        "pass: %s",
        "vault login %s",
        "AUTH %s",
        "http -a bob:%s example.org",
        "rabbitmqctl add_user bob %s",
        "poetry config http-basic.staging bob %s",
        "poetry config pypi-token.staging %s",
        "assert '%s' == settings.password",
        "assert settings.password == '%s'",
        "DRIVER={x};PWD=%s",
        "bob:%s@db",
        "bob/%s@db:1521/shop",
        "etcdctl --user root:%s get /a",
        "10.0.0.1:6379> AUTH default %s",
        "mc alias set store https://example.org admin %s",
        "snmpget -v3 -u bob -A %s switch",
        "terraform plan -var 'queue_pw=%s'",
        "pool.main.pwd=%s",
        "TF_VAR_queue_pass=%s",
        "[\"api_key\"]=>\n  string(20) \"%s\"",
        "bash <(curl -s https://codecov.io/bash) -t %s",
        "kubectl create secret generic a --from-literal=b=%s --from-literal 'c=%s' -n d",
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        check_place(redactor, places[i], R20);
        check_place(redactor, places[i], "Tr0ub4dor!x");
    }
}

static void test_vague_names(void)
{
    static const char *const places[] = {
        "> x-relay-key: %s",       "SecretID:  %s",     "PresharedKey = %s",
        "record --key %s --quiet", "SCAN_LOGIN=\"%s\"", "> X-Depot-Api: %s",
        "/find?q=a&appid=%s",      "AGENT_LICENSE=%s",  "Use this password to go on:\n\n%s\n",
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        check_place(redactor, places[i], R20);
        check_place(redactor, places[i], HEX40);
        check_place(redactor, places[i], UUID);
    }
}

static void test_random_values(void)
{
    static const char *const secret[] = {
        "ship --remote -x %s",
        "sharedGrant: %s",
        "Recovery Key 3: %s",
        "['ship', '--with', '%s']",
        "{\"refresh\": \"%s\", \"n\": 1}",
        "Ticket=%s&next=1",
        "  handle: %s",
        "{\\\"grant\\\":\\\"%s\\\"}",
    };
    static const char *const public[] = {
        "requestId: %s", "build_id=%s",   "--checksum %s", "Expected: \"%s\"", "h1:%s",
        "wrote /tmp/%s", "file: %s.json", "data=%s+AB==",  "publicKey: %s",
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(secret); i++)
        check_place(redactor, secret[i], R40);
    for (gsize i = 0; i < G_N_ELEMENTS(public); i++) {
        g_autoptr(GString) text = g_string_new(public[i]);
        g_string_replace(text, "%s", R40, 1);
        check(redactor, text->str, NULL);
    }
}

static void test_names(void)
{
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    static const char *const plain[] = {"token=expired", "login password=short", "secret: rotates",
                                        "sends Authorization: Bearer nothing"};
    for (gsize i = 0; i < G_N_ELEMENTS(plain); i++)
        g_assert_null(redactor_apply_to_name(redactor, plain[i]));

    g_autofree char *one = redactor_apply_to_name(redactor, "login[password=hunter2]");
    g_autofree char *other = redactor_apply_to_name(redactor, "login[password=hunter3]");
    g_assert_true(FIND("^login\\[password=\\*{3}~[a-z]{6}\\]$", one, NULL));
    g_assert_cmpstr(one, !=, other);
    g_assert_null(redactor_apply_to_name(redactor, one));
    g_assert_null(redactor_apply(redactor, one));
}

/* What `echo` becomes once the secrets in `source` are known. */
static void check_known(const char *source, const char *echo, const char *expected)
{
    SpottedSecrets spotted = {0};
    secrets_spot(&spotted, span_of(source));
    g_autoptr(GArray) traces = secrets_trace(&spotted);
    g_autoptr(KnownSecrets) known = known_secrets_new(traces);
    g_autofree char *hidden = redact_known(known, echo, FALSE);
    g_assert_cmpstr(hidden, ==, expected);
}

static void test_known_values(void)
{
    static const char *const sources[] = {
        "::add-mask::" R20 "\r\n",
        "+ echo '::add-mask::" R20 "'",
        "\033[36;1mDEPLOY_KEY=" R20 "\033[0m\n",
        "<system-out>API_TOKEN=" R20 "</system-out>",
        "<property name=\"db.password\" value=\"" R20 "\"/>",
        "{\"Output\":\"token=" R20 "\\n\"}",
        "['docker', 'login', '-p', '" R20 "']",
        "DATABASE=postgres://bob:" R20 "@db/shop",
        "Server=db;Password=" R20 ";Pooling=false",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        check_known(sources[i], "-x" R20 " is wrong, not " R10, "-x*** is wrong, not " R10);
    check_known("PASSWORD=hunter2", "hunter2, not hunter22", "***, not hunter22");
    check_known("PASSWORD=hunter2!", "?p=hunter2%21 aHVudGVyMiE=", "?p=*** ***=");
    check_known("::add-mask::open sesame", "say open sesame", "say ***");
    check_known("POSTGRES_PASSWORD=postgres", "postgres is down", NULL);
    check_known("SSH_KEY=/home/a/id_ed25519", "no /home/a/id_ed25519", NULL);
}

static void test_places(void)
{
    static const char *const places[] = {
        "https://bob:%s@example.org/x.git",
        "redis://:%s@localhost:6379",
        "postgres://bob@example.org:%s@db/x",
        "https://example.org/a?sv=1&sig=%s&se=2",
        "https://example.org/a?X-Amz-Signature=%s",
        "https://example.org/a?access_token=%s&page=2",
        "> Authorization: Basic %s",
        "curl -H 'authorization: token %s' x",
        "{'Authorization': 'Bearer %s', 'Accept': '*/*'}",
        "X-Api-Key: %s",
        "PRIVATE-TOKEN: %s",
        "curl -s -u bob:%s x",
        "docker login -u bob -p %s example.org",
        "mysql -u root -p%s db",
        "::add-mask::%s",
        "+ export DB_PASSWORD=%s",
        "AWS_SECRET_ACCESS_KEY=%s make",
        "TEST_PASSWORD=\"%s\" make",
        "DEPLOY_TOKEN_PROD=%s",
        "  NPM_TOKEN: %s",
        "env NPM_TOKEN: %s",
        "tool --password %s --verbose",
        "tool --api-key=%s --verbose",
        "mvn -Dsonar.token=%s verify",
        "//example.org/:_authToken=%s",
        "{\"user\": \"bob\", \"password\": \"%s\"}",
        "{\"clientSecret\":\"%s\",\"a\":1}",
        "{\\\"password\\\":\\\"%s\\\"}",
        "{ user: 'bob', password: '%s' }",
        "db:\n  password: %s\n  port: 5432",
        "db:\n  password: |\n    %s\n  port: 5432",
        "token: %s",
        "[auth]\ntoken = %s",
        "[default]\naws_secret_access_key = %s\nregion = x",
        "password = '%s'",
        ":api_key => \"%s\"",
        "connect(user='bob', password='%s')",
        "<password>%s</password>",
        "<add key=\"ClearTextPassword\" value=\"%s\" />",
        "{\"name\": \"API_TOKEN\", \"value\": \"%s\"}",
        "- name: DB_PASSWORD\n  value: %s",
        "Command '['tool', '--password', '%s', '-v']' failed",
        "Config{User:bob Password:%s Port:1}",
        "ENV SECRET_KEY %s",
        "npm config set //example.org/:_authToken %s",
        "CREATE USER bob WITH PASSWORD '%s';",
        "api_key: str = '%s'",
        "twine upload -u bob -p %s dist",
        "openssl enc -pass pass:%s",
        "echo %s | docker login --password-stdin",
        "Server=db;Pwd=%s;",
        "passwords = [\"%s\"]",
        "api_keys: ['%s']",
        "{\"secrets\": [\"%s\"], \"port\": 80}",
        "logging in with password: %s",
        "Invalid API key: %s",
        "NPM_TOKEN: %s was rejected",
        "Name          Value\nGITLAB_TOKEN    %s\nOS   Windows_NT",
        "the password is %s, they say",
        "login failed with password '%s'",
        "[('user', 'bob'), ('password', '%s')]",
        "props.put(\"db.password\", \"%s\");",
        "builder.setPassword(\"%s\")",
        "get(url, auth=('bob', '%s'))",
        "HTTPBasicAuth(\"bob\", \"%s\")",
        "new NetworkCredential(\"bob\", \"%s\")",
        "ALTER USER 'a'@'b' IDENTIFIED WITH native BY '%s';",
        "create user a identified by \"%s\"",
        "GRANT ALL TO a IDENTIFIED BY %s",
        "CREATE LOGIN a WITH PASSWORD = N'%s'",
        "machine example.org login bob password %s",
        "echo 'root:%s' | chpasswd",
        "echo '%s' | helm registry login \\\n  --password-stdin",
        "echo \"::add-mask::%s\"",
        "##vso[task.setvariable variable=a;issecret=true]%s",
        "2024-05-01T02:03:04.0000000Z   token: %s",
        "{&quot;password&quot;: &quot;%s&quot;}",
        "xfreerdp /u:bob /p:%s /v:host",
        "7z a -p%s out.7z dist",
        "net user bob %s /add",
        "echo %s | sudo -S true",
        "yes %s | passwd bob",
        "KEYSTORE_PW=%s",
        "rootpw %s",
        "Config{Host:\"db\", Pass:\"%s\"}",
        "password\\u003d%s",
        "signIn('bob', '%s')",
        "create_user('bob', 'bob@example.org', '%s')",
        "page.getByLabel('Password').fill('%s');",
        "When I enter \"%s\" into the password field",
        "A temporary password is generated for root@localhost: %s",
        "password ==> expected: <%s> but was: <null>",
        "<Password xmlns=\"urn:a\">%s</Password>",
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        check_place(redactor, places[i], "hunter2");
    check(redactor, "https://" HEX40 "@example.org", "https://***@example.org");
    check(redactor, "https://bob:p@ss@example.org", "https://bob:***@example.org");
    check(redactor, "https://bob:$ecret@example.org", "https://bob:***@example.org");
    check(redactor, "{\"auth\": \"" R20 "==\"}", "{\"auth\": \"***\"}");
    check(redactor, "https://bob:a/b@example.org", "https://bob:***@example.org");
    check(redactor, "Set-Cookie: id=1; Secure\nok", "Set-Cookie: ***\nok");
    check(redactor, "passwords=['one', 'two'] ok", "passwords=['***'] ok");
    check(redactor, "password: two words\nok", "password: ***\nok");
    check(redactor, "using token: " R20 " now", "using token: *** now");
}

static void test_key_blocks(void)
{
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    check(redactor, "a\n" BEGIN "\n" KEY_LINE "\nAb==\n" END "\nb", "a\n" BEGIN "***" END "\nb");
    check(redactor, BEGIN "\\n" KEY_LINE "\\n" END, BEGIN "***" END);
    check(redactor, "a\n" BEGIN "\n" KEY_LINE "\n" R10, "a\n" BEGIN "***");
    check(redactor, BEGIN "\nE  " KEY_LINE "\nit broke, sadly", BEGIN "***\nit broke, sadly");
    check(redactor, R10 "\n" KEY_LINE "\nAb==\n" END "\nb", "***\n" END "\nb");
    check(redactor, R10 "\n" KEY_LINE "\n" KEY_LINE "\n" R10, "***");
    check(redactor, "> " KEY_LINE "\n> " KEY_LINE "\nit broke", "> ***\nit broke");
    check(redactor, "expected " BEGIN " in the file", NULL);
}

static void test_harmless_text(void)
{
    static const char *const texts[] = {
        "Token::test",
        "testPassword(LoginTest)  Time elapsed: 0.1 s  <<< FAILURE!",
        "alter table PasswordTokens drop key FKdtqvlc6is6k5ib",
        "password authentication failed for user \"runner01\"",
        "password hashed with sha256 in auth2.py by Argon2",
        "get('password2') is missing at commit 3f78685",
        "select user0_.password as password3_15_ from Users",
        "Fixed GH-11438, a password that was sent as latin1",
        "auth::token::tests::parses_secret",
        "test_password[empty]",
        "tests/test_auth.py::test_token[bearer-None]",
        "test_password: FAILED",
        "--- PASS: TestToken/api_key (0.01s)",
        "PASS: secret",
        "auth.TokenTest.testSecret: AssertionError",
        "unexpected token: uint32_t",
        "['password', 'user']",
        "error: unexpected token: foo",
        "SyntaxError: Unexpected token: '}'",
        "error: expected ';' before '}' token",
        "src/token.c:12:3: error: no member named 'password'",
        "invalid password: it is too short",
        "token = next_token(lexer);",
        "if (token == end)",
        ("HEAD is now at " HEX40),
        ("https://example.org/commit/" HEX40),
        "ssh://git@example.org:22/x.git",
        "http://localhost:8080/@scope/name",
        ("docker://alpine:3@sha256:" HEX40),
        "id-token: write",
        "persist-credentials: false",
        "token: ${{ secrets.TOKEN }}",
        "GITHUB_TOKEN: ***",
        "export GITHUB_TOKEN=[secure]",
        "12 |     token: Token,",
        "https://bob:${TOKEN}@example.org",
        "PWD=/home/runner SSH_AUTH_SOCK=/tmp/a TOKEN_FILE=/tmp/b CACHE_KEY=linux",
        "task-list-rendering-of-nested-items",
        "pass=3 fail=0 max_tokens=4096",
        "Authorization: denied for this user",
        "Authorization: Bearer token missing",
        "./deploy.sh: line 3: DEPLOY_KEY: unbound variable",
        "API_TOKEN: parameter null or not set",
        "password: too weak",
        "Password: Field required",
        "secret: rotates daily",
        "JWT: accepts fresh",
        "token: expired",
        "sent Request:client-0000A->s2@group-2C",
        "['/resetPassword'], [org.acme.web.Any2Matcher@1a2b3c4d]",
        "cannot load credentials: throttled",
        "secret shop-tls-2 not found",
        "login failed, use -p to give a password",
        "python -u run.py -p config1.yaml",
        "Invalid API key: please check your settings",
        "--- FAIL: TestLogin/password=short (0.00s)",
        "FAILED test_a.py::test_login[token=stale] - assert 401",
        "secret \"db-tls\" not found",
        "password authentication failed for user \"bob\"",
        "the token sha256 does not match",
        "docker run -u 1000 -p 8080:80 app",
        "docker run -p 8080:80 -u 1000 app",
        "docker run -p 127.0.0.1:53:53/udp -u 1000 app",
        "psql -p 5432 -U bob shop",
        "mkdir -p build2 && sort -u names",
        "cc -pthread main2 -u start",
        "psql -U bob -p 5432 shop",
        "mysql -u root -p shop",
        "gcc mysql.c -pthread",
        "docker login -u bob --password-stdin",
        "curl -u bob example.org:8080",
        "login: mkdir -p build",
        "unzip a.zip && mkdir -p out",
        "git@example.org:acme/cart.git",
        "docker run --user 1000:1000 app",
        "docker run -u node:node app",
        "pip install --user git+https://example.org/cart.git@5d1c0a9",
        "first_pass=mem2reg",
        "kubectl create configmap a --from-literal=mode=fast2",
        ("Cache restored from key: Linux-pip-" HEX40),
        ("{\"key\": \"" UUID "\"}"),
        ("idempotencyKey=" UUID),
        ("gpg --recv-key " HEX40),
        ("commit=" HEX40),
        "type: N5boost6detail14sp14CountedImplIN4acme4CartEEE",
        "-Dtest=ShouldReturn404WhenV2ApiIsNotFound",
        "alias npm:lodash4@4.17.21/index.js",
        ("pull alpine:edge2024@sha256:" R10),
    };
    g_autoptr(Redactor) redactor = redactor_with(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        check(redactor, texts[i], NULL);
}

static void test_own_patterns(void)
{
    g_autoptr(Redactor) plain = redactor_with(NULL);
    g_autoptr(Redactor) pins = redactor_with("PIN=\\K.+|caf.");
    check(pins, "a PIN=12\nb", "a PIN=***\nb");
    check(pins, "un café noir", "un *** noir");
    g_assert_true(redactor_is_secret_name(pins, "PIN"));
    g_assert_false(redactor_is_secret_name(plain, "PIN"));
    g_assert_cmpuint(redactor_fingerprint(pins), !=, redactor_fingerprint(plain));
    g_assert_null(redactor_with("("));

    g_autoptr(Redactor) endless = redactor_with("(x+x+)+[yz]");
    g_autofree char *run = g_strnfill(60, 'x');
    g_autofree char *text = g_strconcat("before\nwith ", run, "\nafter", NULL);
    check(endless, text, "before\n***\nafter");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/redact/tokens", test_tokens);
    g_test_add_func("/redact/places", test_places);
    g_test_add_func("/redact/commands", test_commands);
    g_test_add_func("/redact/connection-strings", test_connection_strings);
    g_test_add_func("/redact/random-words", test_random_words);
    g_test_add_func("/redact/vague-names", test_vague_names);
    g_test_add_func("/redact/random-values", test_random_values);
    g_test_add_func("/redact/names", test_names);
    g_test_add_func("/redact/known-values", test_known_values);
    g_test_add_func("/redact/key-blocks", test_key_blocks);
    g_test_add_func("/redact/harmless-text", test_harmless_text);
    g_test_add_func("/redact/own-patterns", test_own_patterns);
    return g_test_run();
}
