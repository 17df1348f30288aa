import pytest

from queueconf.core.secrets.redaction import redact, secret_paths
from queueconf.core.text.secret_text import REDACTED, is_secret, mask_secrets
from queueconf.core.variables.layers import variable_name

# In pieces, so that no scanner takes this file for a leak.
TOKENS = [
    "AKIA" + "A1" * 8,
    "ghp_" + "a1" * 18,
    "glpat-" + "a1" * 10,
    "xoxb-" + "12" * 10,
    "qct_" + "a1" * 32,
    "hvs." + "a1" * 12,
    ".".join(["eyJ" + "a1" * 8] * 3),
    "$6$" + "salt$" + "a1" * 20,
    "-----BEGIN RSA PRIVATE " + "KEY----- AAAA -----END RSA PRIVATE KEY-----",
]
SECRET_NAMES = (
    "db_pass bindpw dbPass DB_PWD rootpw ldap.bind_pw pass pw2 storepass token apiToken creds passwords.alice"
)
OTHER_NAMES = "bypass passthrough compass tokens_per_second secretariat sort_key auth keytab pass.rate upward"
# The secret is hunter2 in each.
SENTENCES = [
    "postgres://app:hunter2@db:5432/x",
    "redis://:hunter2@cache",
    "jdbc:sqlserver://db;user=a;Password=hunter2",
    "jdbc:oracle:thin:scott/hunter2@db:1521:x",
    "curl -s -u admin:hunter2 https://ambari",
    "beeline --password hunter2 -n a",
    "export PGPASSWORD='hunter2'",
    "The password for the LDAP account is hunter2.",
    "Ambari password hunter2, ask ops",
    '{"api_key": "hunter2"}',
    "<password>hunter2</password>",
    "bindpw: hunter2 (rotate it)",
    "user: admin, pass: hunter2",
    "The token is hunter2.",
    "client_secret=hunter2",
    "password:\n   hunter2 ",
    "mysql -uroot -phunter2 hive",
    "https://h/x?user=a&pass=hunter2",
]
INNOCENT = [
    "The password is required.",
    "password: see the wiki",
    "Password is stored in the vault",
    "password=${db.password}, ftp://a:${pw}@b, pwd={{ pw }}, password=****, password=$PASSWORD",
    "http://rm:8088/ws?user=a@b.example and ssh://git@host:22/x",
    "u:password:root.secret,g:token:root.pass1234,u:%user:secret.team1",
    "yarn.scheduler.capacity.root.secret.acl_submit_applications=alice",
    "secret: the research team's queue",
    "complex_values token=10,license_key=2,[@secret=staff]",
    "jobs pass through root.team12, and the key is root.team12",
]
ADMINS_COMMENTS = """\
Jira key: OPS-12345
The key is user-limit-factor=2
Wrong key: maximum-allocation-mb=8192
The key is auto-queue-creation-v2.enabled, not this one.
key: maximum-am-resource-percent=0.2
Old key was yarn.scheduler.capacity.root.etl2.capacity
Sort key: team2024
Partition key=dt20240101
Cost centre key: CC10442
Key contact: amy2@example.com
This key is ignored by 3.3.6
Keys: capacity=40, maximum-capacity=80
Renamed the key to max-parallel-apps in v3.4.1
project_key=DATA-77
First pass: fine.
Second pass: OK
First pass: nightly-etl, second pass: reports2
sort key: user_id2
Users login node01 / node02 only
mysql -u hive -p asks for it
Bearer tokens-are-not-accepted here
Third pass: 2024-05-01
First pass was 8192MB, which starved etl
Last pass: v2-weights
Tuning pass for Q3: CHG-20931
Smoke tests pass on 3.4.1
tokens=16000Mi
tokens=16000, vcores=32
Licence tokens: 4000
license_key=2000
The delegation token is renewed every 24h
Token lifetime was 604800000
See the token: HADOOP-14556
Secret: project-x2 must not be named in mail
Credentials: kerberos
The credentials are in the vault
auth: JIRA-1234
Auth is kerberos5 here
keytab=/etc/security/keytabs/rm.service.keytab
No password is needed
Password reset is tracked in SEC-4411
Bypass approved by ops on 2024-03-02
""".splitlines()


@pytest.mark.parametrize("name", SECRET_NAMES.split())
def test_a_secret_is_known_by_its_name_unless_it_is_an_amount_or_a_switch(name):
    assert is_secret(name, "swordfish")
    assert is_secret(name, "123456")
    assert not any(is_secret(name, text) for text in ("40", "2.5w", "false", "", "${other}", REDACTED))


@pytest.mark.parametrize("name", OTHER_NAMES.split())
def test_a_name_that_only_resembles_one_is_no_secret(name):
    assert not is_secret(name, "kerberos")


@pytest.mark.parametrize("token", TOKENS)
def test_a_token_is_known_under_any_name(token):
    assert is_secret("note", token)
    assert mask_secrets(f"Use {token} here") == f"Use {REDACTED} here"


@pytest.mark.parametrize("sentence", SENTENCES)
def test_only_the_secret_is_masked_and_only_once(sentence):
    assert mask_secrets(sentence) == sentence.replace("hunter2", REDACTED) == mask_secrets(mask_secrets(sentence))


@pytest.mark.parametrize(
    ("words", "secret"),
    [
        ("key: ", "9f8e7d6c5b4a3928"),
        ("The key is ", "q7Zk2+Vw9xLp4/Tb8A=="),
        ("token: ", "3f2b8c1e-77aa-4c0d-9e51-0b6d2f4a8c3e"),
        ("api_key=", "correct-horse-battery"),
        ("secret=", "swordfish"),
        ("auth: Bearer ", "abc15xabcdefghijklmnop"),
        ("ambari login admin / ", "Xk29fjq77Lm"),
        ("password: ", "OPS-12345"),
    ],
)
def test_a_secret_after_an_everyday_word_is_still_found(words, secret):
    assert mask_secrets(words + secret) == words + REDACTED


@pytest.mark.parametrize("sentence", INNOCENT + ADMINS_COMMENTS)
def test_talk_of_secrets_is_left_alone(sentence):
    assert mask_secrets(sentence) == sentence


@pytest.mark.parametrize("parsed", [{"!hunter2": None}, {"!hunter2": "x"}, {"hunter2": None}])
def test_a_password_that_yaml_reads_as_a_mapping_goes_too(parsed):
    assert redact({"db_pass": parsed, "other": parsed}) == {"db_pass": REDACTED, "other": parsed}


def test_an_item_of_a_list_is_named_by_its_index():
    layer = {"users": [{"passwd": "x"}], "by_id": {"0": {"passwd": "x"}}}
    assert [variable_name(path) for path in secret_paths(layer)] == ["users[0].passwd", "by_id['0'].passwd"]


def test_a_layer_loses_only_its_secret_values():
    layer = {"db": {"host": "h", "pass": "x"}, "env": [{"name": "DB_PASS", "value": "x"}, "x://a:b@c", "y"]}
    assert redact(layer) == {
        "db": {"host": "h", "pass": REDACTED},
        "env": [{"name": "DB_PASS", "value": REDACTED}, REDACTED, "y"],
    }
